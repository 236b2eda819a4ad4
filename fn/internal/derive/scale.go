package derive

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// withScale adds a claim on spec.replicas where the server has recorded none. It
// records no manager for a scaling if the field had no owner, as after a
// server-side apply without it. Any count but the default is then taken for a
// person's, unless one of the objects is an autoscaler of this one.
func withScale(own owners, live object, objects ...[]object) owners {
	replicas := tree.Get(live.value, "spec", "replicas")
	isWorkload := live.ref.APIVersion == "apps/v1"
	if !isWorkload || replicas == nil || tree.Text(replicas) == "1" || len(own.field("spec").field("replicas")) > 0 {
		return own
	}
	scaler := person
	if slices.ContainsFunc(slices.Concat(objects...), func(o object) bool { return o.scales(live) }) {
		scaler = controller
	}
	return append(own, claim{scaler, tree.Map{"f:spec": tree.Map{"f:replicas": tree.Map{}}}})
}

// scales reports whether an object is an autoscaler, such as a HorizontalPodAutoscaler, of a workload.
func (o object) scales(workload object) bool {
	target := tree.Get(o.value, "spec", "scaleTargetRef")
	kind := tree.At[string](target, "kind")
	return tree.At[string](target, "name") == workload.ref.Name && (kind == "" || kind == workload.ref.Kind) &&
		(o.ref.Namespace == "" || o.ref.Namespace == workload.ref.Namespace)
}
