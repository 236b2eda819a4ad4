package mutation

import (
	"maps"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func podTemplateType() *kube.Type {
	t, _ := kube.ForKind("v1", "PodTemplate")
	return t.Field("template")
}

// looksLikePodTemplate recognises one in a custom resource. Its containers need
// no names, since Knative's have none.
func looksLikePodTemplate(m tree.Map) bool {
	containers := tree.At[[]any](m, "spec", "containers")
	return len(containers) > 0 && tree.At[tree.Map](containers[0]) != nil
}

// visitPod is visit for at: podTemplate on a bare Pod, whose metadata and spec
// stand for its template.
func visitPod(at site, pod tree.Map, do visitor) (tree.Map, *report.Fault) {
	template := tree.Clone(pod)
	maps.DeleteFunc(template, func(key string, _ any) bool { return key != "metadata" && key != "spec" })
	at.typ = podTemplateType()
	at.objectWith = func(v any) any { return podWith(pod, tree.At[tree.Map](v)) }
	after, fault := do(at, template)
	switch {
	case fault != nil:
		return nil, fault
	case after == nil:
		return nil, report.Faultf("a Pod's template cannot be deleted; to delete the Pod, leave out at")
	case tree.Same(after, template):
		return pod, nil
	}
	changed := podWith(pod, after)
	if manifest.RefOf(changed) != manifest.RefOf(pod) {
		return nil, report.Faultf("at: podTemplate cannot change the kind, name or namespace of a Pod; leave out at for that")
	}
	return changed, nil
}

// podWith returns a Pod with a template's fields, and the part of its own identity that the template lacks.
func podWith(pod, template tree.Map) tree.Map {
	changed := tree.Without(tree.Without(pod, "metadata"), "spec")
	maps.Copy(changed, template)
	for _, key := range []string{"name", "generateName", "namespace"} {
		own := tree.Get(pod, "metadata", key)
		if own != nil && tree.Get(changed, "metadata", key) == nil {
			changed = tree.With(changed, own, "metadata", key)
		}
	}
	return changed
}
