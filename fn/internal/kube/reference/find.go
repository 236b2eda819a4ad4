package reference

import (
	"slices"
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
	keys := subPathsOf(pod)
	if keys == nil {
		return
	}
	f.visit(pod, "volumes", func(f *finder, volume any) {
		for _, key := range keys[tree.At[string](volume, "name")] {
			f.visit(volume, "configMap", usedConfigMap.withKey(key))
			f.visit(volume, "secret", mountedSecret.withKey(key))
		}
	})
}

// subPathsOf returns the subPaths that a pod's containers mount, by the name of their volume.
func subPathsOf(pod any) (paths map[string][]string) {
	for _, container := range slices.Concat(tree.At[[]any](pod, "initContainers"), tree.At[[]any](pod, "containers")) {
		for _, mount := range tree.At[[]any](container, "volumeMounts") {
			volume, path := tree.At[string](mount, "name"), strings.TrimPrefix(tree.At[string](mount, "subPath"), "./")
			if path == "" {
				continue
			}
			if paths == nil {
				paths = map[string][]string{}
			}
			paths[volume] = append(paths[volume], path)
		}
	}
	return paths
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
