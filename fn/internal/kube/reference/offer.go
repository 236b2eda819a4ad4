package reference

import (
	"cmp"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// This file reads what an object offers to links: keys, ports, listeners, labels and Secrets.

func isCore(object tree.Map, kind string) bool {
	return object["kind"] == kind && object["apiVersion"] == "v1"
}

var dataFields = []string{"data", "stringData", "binaryData"}

// keysOf returns the keys of a ConfigMap or Secret, in order.
func keysOf(object tree.Map) (keys []string) {
	for _, field := range dataFields {
		keys = append(keys, tree.Keys(tree.At[tree.Map](object, field))...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func hasKey(object tree.Map, key string) bool {
	filledByCluster := object["type"] == "kubernetes.io/service-account-token"
	return filledByCluster || slices.ContainsFunc(dataFields, func(field string) bool {
		_, has := tree.At[tree.Map](object, field)[key]
		return has
	})
}

// portsOf returns the names and numbers of a Service's ports.
func portsOf(service tree.Map) (ports []string) {
	for _, port := range tree.At[[]any](service, "spec", "ports") {
		for _, field := range []string{"name", "port"} {
			if tree.Get(port, field) != nil {
				ports = append(ports, tree.Text(tree.Get(port, field)))
			}
		}
	}
	return ports
}

// listenersOf returns the names of a Gateway's listeners.
func listenersOf(gateway tree.Map) (names []string) {
	for _, listener := range tree.At[[]any](gateway, "spec", "listeners") {
		names = append(names, tree.At[string](listener, "name"))
	}
	return names
}

func hasPort(service tree.Map, port string) bool {
	return tree.Get(service, "spec", "type") == "ExternalName" || mayHold(portsOf(service), port)
}

// mayHold reports whether a list has a name, or a variable that may become it.
func mayHold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return n == name || tree.HoldsVariable(n) })
}

// labelled is a pod template or a Service, as a selector sees it.
type labelled struct {
	kind   string // "Pod" or "Service"
	labels tree.Map
	spec   any
	member int
}

// labelledIn returns the pod templates of an object, or the Service that it is.
func labelledIn(object tree.Map) (found []labelled) {
	add := func(kind string, v any) {
		found = append(found, labelled{kind: kind, labels: tree.At[tree.Map](v, "metadata", "labels"), spec: tree.Get(v, "spec")})
	}
	var search func(v any)
	search = func(v any) {
		if len(tree.At[[]any](v, "spec", "containers")) > 0 {
			add("Pod", v)
			return
		}
		for _, element := range tree.At[[]any](v) {
			search(element)
		}
		for _, key := range tree.Keys(tree.At[tree.Map](v)) {
			search(tree.Get(v, key))
		}
	}
	ref := identityOf(object)
	_, builtin := kube.ForKind(ref.APIVersion, ref.Kind)
	switch {
	case isCore(object, "Service"):
		add("Service", object)
	case isCore(object, "Pod"):
		add("Pod", object)
	case builtin:
		search(tree.Get(object, "spec", "template"))
		search(tree.Get(object, "spec", "jobTemplate"))
	case ref.Kind != "CustomResourceDefinition":
		search(object["spec"])
	}
	return found
}

// portNames returns the names of the ports of a Service, or of a pod's containers.
func (l labelled) portNames() (names []string) {
	for _, holder := range slices.Concat([]any{l.spec}, tree.At[[]any](l.spec, "containers"), tree.At[[]any](l.spec, "initContainers")) {
		for _, port := range tree.At[[]any](holder, "ports") {
			if tree.At[string](port, "name") != "" {
				names = append(names, tree.At[string](port, "name"))
			}
		}
	}
	return names
}

// secretMadeBy returns the name of the Secret that an operator makes for an object, if any.
func secretMadeBy(object tree.Map) string {
	own := tree.At[string](object, "metadata", "name")
	switch object["kind"] {
	case "ExternalSecret":
		return cmp.Or(tree.At[string](object, "spec", "target", "name"), own)
	case "SealedSecret":
		return cmp.Or(tree.At[string](object, "spec", "template", "metadata", "name"), own)
	case "Certificate":
		return tree.At[string](object, "spec", "secretName")
	}
	return ""
}

// changesMadeSecret reports whether an operator now makes another Secret for an object than it did, or none.
func changesMadeSecret(before, after tree.Map) bool {
	name := secretMadeBy(before)
	return name != "" && name != secretMadeBy(after)
}

// indexMadeSecrets gives the member for which each Secret is made.
func (s *Set) indexMadeSecrets() map[key]int {
	index := map[key]int{}
	for i, m := range s.members {
		name, namespace := secretMadeBy(m.Value), s.now()[i].Namespace
		if name != "" {
			index[key{"Secret", cmp.Or(namespace, anyNamespace), name}] = i
		}
	}
	return index
}

// maker returns the member for which an operator makes the Secret that a reference of another names.
func (s *Set) maker(from int, r Reference) (member int, found bool) {
	member, found = s.madeSecrets()[key{r.Kind, orDefault(cmp.Or(r.Namespace, s.now()[from].Namespace)), r.Name}]
	if !found {
		member, found = s.madeSecrets()[key{r.Kind, anyNamespace, r.Name}]
	}
	return member, found
}

// isProvided reports whether the cluster or an operator makes what a reference of a member names.
func (s *Set) isProvided(from int, r Reference) bool {
	if r.Kind != "Secret" {
		return r.Kind == "ServiceAccount" && r.Name == "default"
	}
	_, isMade := s.maker(from, r)
	return isMade
}
