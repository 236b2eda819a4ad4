package reference

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// finder collects the references of one object. Its paths hold indexes, not selectors.
type finder struct {
	path  tree.Path // to the value that is being read
	found []Reference
}

func find(object tree.Map) []Reference {
	f := &finder{path: make(tree.Path, 0, 16)}
	ref := identityOf(object)
	group, _ := ref.GroupVersion()
	_, builtin := kube.ForKind(ref.APIVersion, ref.Kind)
	f.visit(object, "metadata/ownerReferences", (*finder).typed)
	if kube.IsClusterScoped(group, ref.Kind) {
		f.visit(object, "metadata/annotations", injectedCA.read)
	}
	switch {
	case builtin || kube.IsClusterScoped(group, ref.Kind):
		f.apply(object, rulesFor(ref.Kind))
	case group == "serving.knative.dev" && ref.Kind == "Service":
		f.visit(object, "spec/template/spec", (*finder).podSpec) // its containers need no names
	default:
		f.apply(object, customRules(group, ref.Kind))
		for _, key := range tree.Keys(object) {
			if key != "metadata" && key != "status" {
				f.search(key, object[key])
			}
		}
	}
	return f.found
}

func identityOf(object tree.Map) report.Ref {
	return report.Ref{
		APIVersion: tree.At[string](object, "apiVersion"), Kind: tree.At[string](object, "kind"),
		Namespace: tree.At[string](object, "metadata", "namespace"), Name: tree.At[string](object, "metadata", "name"),
	}
}

func (f *finder) enter(token string) { f.path = append(f.path, token) }
func (f *finder) leave()             { f.path = f.path[:len(f.path)-1] }

func (f *finder) apply(v any, rules []rule) {
	for _, r := range rules {
		f.visit(v, r.path, r.read)
	}
}

// visit calls read for each value at a rule's path.
func (f *finder) visit(v any, path string, read func(*finder, any)) {
	list, isList := v.([]any)
	switch {
	case v == nil:
	case isList:
		for i, element := range list {
			f.enter(strconv.Itoa(i))
			f.visit(element, path, read)
			f.leave()
		}
	case path == "":
		read(f, v)
	default:
		key, rest, _ := strings.Cut(path, "/")
		f.enter(key)
		f.visit(tree.Get(v, key), rest, read)
		f.leave()
	}
}

// search looks through the value under a key of a custom resource, for pod
// specs, lists of containers and {kind, name} maps.
func (f *finder) search(key string, v any) {
	f.enter(key)
	defer f.leave()
	switch v := v.(type) {
	case []any:
		for i, element := range v {
			f.search(strconv.Itoa(i), element)
		}
	case tree.Map:
		f.typed(v)
		f.container(v)
		if kube.IsPodSpec(v) || v["volumes"] != nil || v["serviceAccountName"] != nil || v["imagePullSecrets"] != nil {
			f.apply(v, sharedPodRules())
		}
		for _, key := range tree.Keys(v) {
			// The pod rules have read the claims of ephemeral volumes.
			if key != "ephemeral" && !tree.IsScalar(v[key]) {
				f.search(key, v[key])
			}
		}
	}
}

var sharedPodRules = sync.OnceValue(podRules)

func (f *finder) podSpec(v any) {
	f.apply(v, sharedPodRules())
	for _, list := range []string{"initContainers", "containers", "ephemeralContainers"} {
		f.visit(v, list, (*finder).container)
	}
}

func (f *finder) container(v any) {
	f.visit(v, "env/valueFrom/configMapKeyRef", usedConfigMap.read)
	f.visit(v, "env/valueFrom/secretKeyRef", usedSecret.read)
	f.visit(v, "envFrom/configMapRef", usedConfigMap.read)
	f.visit(v, "envFrom/secretRef", usedSecret.read)
}

// subPaths reads the keys of ConfigMaps and Secrets that a pod mounts one by one.
func (f *finder) subPaths(pod any) {
	var mounts []any
	for _, list := range []string{"initContainers", "containers"} {
		for _, container := range tree.At[[]any](pod, list) {
			for _, mount := range tree.At[[]any](container, "volumeMounts") {
				if tree.At[string](mount, "subPath") != "" {
					mounts = append(mounts, mount)
				}
			}
		}
	}
	if mounts == nil {
		return
	}
	f.visit(pod, "volumes", func(f *finder, volume any) {
		for _, mount := range mounts {
			if !tree.Same(tree.Get(mount, "name"), tree.Get(volume, "name")) {
				continue
			}
			for _, source := range []struct {
				key string
				field
			}{{"configMap", usedConfigMap}, {"secret", mountedSecret}} {
				m := tree.At[tree.Map](volume, source.key)
				if m != nil && m["items"] == nil { // with items, the path is one of theirs
					f.enter(source.key)
					source.read(f, tree.With(m, strings.TrimPrefix(tree.At[string](mount, "subPath"), "./"), "key"))
					f.leave()
				}
			}
		}
	})
}

func (f *finder) claimSpec(v any) {
	storageClass.read(f, v)
	field{key: "volumeName", kind: "PersistentVolume"}.read(f, v)
	field{key: "volumeAttributesClassName", group: storage, kind: "VolumeAttributesClass"}.read(f, v)
	f.visit(v, "dataSource", (*finder).typed)
	f.visit(v, "dataSourceRef", (*finder).typed)
}

// typed reads a map that states its target's kind and name.
func (f *finder) typed(v any) {
	kind := tree.At[string](v, "kind")
	if kind == "" {
		return
	}
	group := AnyGroup
	if apiVersion := tree.At[string](v, "apiVersion"); apiVersion != "" {
		group, _ = report.Ref{APIVersion: apiVersion}.GroupVersion()
	}
	for _, key := range []string{"group", "apiGroup"} {
		if written, ok := tree.Get(v, key).(string); ok {
			group = groupNamed(written)
		}
	}
	name := field{key: "name", group: group, kind: kind, namespaceKey: "namespace"}
	if kind == "Service" {
		name.port = "port"
	}
	name.read(f, v)
}

// groupNamed reads a group's name, where "core" may stand for the core group.
func groupNamed(name string) string {
	if name == "core" {
		return ""
	}
	return name
}

func (f *finder) roleRef(v any) {
	field{key: "name", group: rbac, kind: tree.At[string](v, "kind")}.read(f, v)
}

func (f *finder) subject(v any) {
	if tree.Get(v, "kind") == "ServiceAccount" {
		account.read(f, v)
	}
}

// resourceNames reads an RBAC rule, which may name objects that do not exist.
func (f *finder) resourceNames(v any) {
	for _, resource := range tree.At[[]any](v, "resources") {
		for _, kind := range kindsOfResource(resource) {
			f.visit(v, "resourceNames", func(f *finder, v any) {
				if name, ok := v.(string); ok {
					f.found = append(f.found, Reference{Path: f.path.Child(), Kind: kind, Name: name, Optional: true})
				}
			})
		}
	}
}

// field is a key of a map that holds the name of an object.
type field struct {
	key, group, kind   string
	namespaceKey, port string // keys of the same map
	form               form
	optional, config   bool
}

func (d field) read(f *finder, v any) {
	m, _ := v.(tree.Map)
	name, _ := m[d.key].(string)
	if name == "" {
		return
	}
	r := Reference{
		Path: f.path.Child(d.key), Group: d.group, Kind: d.kind, Name: name,
		Optional: d.optional || m["optional"] == true, form: d.form, namespaceKey: d.namespaceKey, config: d.config,
	}
	if d.namespaceKey != "" {
		r.Namespace = tree.At[string](m, d.namespaceKey)
	}
	if d.form == slashed && strings.Contains(name, "/") {
		r.Namespace, r.Name, _ = strings.Cut(name, "/")
	}
	if d.port != "" {
		r.Port = portOf(m[d.port])
	}
	if !d.config {
		f.found = append(f.found, r)
		return
	}
	r.Key = tree.At[string](m, "key")
	f.found = append(f.found, r)
	for _, item := range tree.At[[]any](m, "items") {
		r.Path, r.Key = r.Path.Child(), tree.At[string](item, "key")
		f.found = append(f.found, r)
	}
}

// readIfNoKind reads a map whose kind is the field's unless it states one.
func (d field) readIfNoKind(f *finder, v any) {
	if tree.Get(v, "kind") == nil {
		d.group = cmp.Or(tree.At[string](v, "group"), d.group)
		d.read(f, v)
	}
}

// portOf reads a port that is a name, a number, or a map with one of them.
func portOf(v any) any {
	m, isMap := v.(tree.Map)
	switch {
	case !isMap:
		return v
	case m["name"] != nil:
		return m["name"]
	}
	return m["number"]
}
