// Package krm knows Kubernetes objects as a function meets them: the
// annotations that hosts put on them, which of them are ours, and how to find
// one by name.
package krm

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Annotations that hosts read or write.
const (
	LocalConfig = "config.kubernetes.io/local-config"
	Function    = "config.kubernetes.io/function"
	internal    = "internal.config.kubernetes.io/"
	PackagePath = internal + "package-path"
)

// IsHostAnnotation reports whether a key is kustomize's, kpt's or Helm's own.
func IsHostAnnotation(key string) bool {
	switch key {
	case "config.kubernetes.io/path", "config.kubernetes.io/index", "config.k8s.io/id", "kustomize.config.k8s.io/id":
		return true
	}
	return strings.HasPrefix(key, internal) || strings.HasPrefix(key, "internal.config.k8s.io/") ||
		strings.HasPrefix(key, "postrenderer.helm.sh/")
}

// Annotations returns an object's annotations.
func Annotations(object tree.Map) tree.Map {
	return tree.At[tree.Map](object, "metadata", "annotations")
}

// Hide returns an object as it was before a host annotated it, and the
// annotations that it took away.
func Hide(object tree.Map) (visible, hidden tree.Map) {
	annotations := Annotations(object)
	var own tree.Map
	for key, v := range annotations {
		if IsHostAnnotation(key) {
			if hidden == nil {
				hidden, own = make(tree.Map, len(annotations)), maps.Clone(annotations)
			}
			hidden[key] = v
			delete(own, key)
		}
	}
	switch {
	case hidden == nil:
		return object, nil
	case len(own) == 0:
		return tree.With(object, tree.Without(tree.At[tree.Map](object, "metadata"), "annotations"), "metadata"), hidden
	}
	return tree.With(object, own, "metadata", "annotations"), hidden
}

// Annotate returns an object with more annotations.
func Annotate(object, more tree.Map) tree.Map {
	if len(more) == 0 {
		return object
	}
	annotations := tree.Clone(Annotations(object))
	maps.Copy(annotations, more)
	return tree.With(object, annotations, "metadata", "annotations")
}

// IsLocalConfig reports whether an object is marked as not for the cluster.
func IsLocalConfig(object tree.Map) bool {
	v, marked := Annotations(object)[LocalConfig]
	return marked && tree.Text(v) != "false"
}

// IsOurs reports whether an object is a Release or one of the kinds that exist
// only to support one. Other projects use the same kinds in other groups.
func IsOurs(ref report.Ref) bool {
	switch ref.Kind {
	case "Release", "GatedRelease", "Cluster", "MutationSet", "Gate", "GateSet", "Blocklist":
		group, _ := ref.GroupVersion()
		return group == schema.Group || group == schema.ConvoyGroup
	}
	return false
}

// IsKptfile reports whether an object is a kpt package's own file.
func IsKptfile(ref report.Ref) bool {
	return ref.Kind == "Kptfile" && strings.HasPrefix(ref.APIVersion, "kpt.dev/")
}

// EarlierNames returns the names that kustomize has renamed an object from.
func EarlierNames(object tree.Map) []string { return earlier(object, internal+"previousNames") }

// EarlierNamespaces returns the namespace that went with each of those names.
func EarlierNamespaces(object tree.Map) []string {
	return earlier(object, internal+"previousNamespaces")
}

func earlier(object tree.Map, key string) []string {
	if list := tree.At[string](Annotations(object), key); list != "" {
		return strings.Split(list, ",")
	}
	return nil
}

// Origin returns the file that the host read an object from, and its index there.
func Origin(object tree.Map) (file string, index int) {
	annotations := Annotations(object)
	either := func(name string) string {
		return cmp.Or(tree.At[string](annotations, internal+name), tree.At[string](annotations, "config.kubernetes.io/"+name))
	}
	index, _ = strconv.Atoi(either("index"))
	return either("path"), index
}
