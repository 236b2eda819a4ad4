package merge

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// alternativesOf returns the fields of a built-in struct of which only one may
// be set. kubectl keeps both, and the API server then refuses the object.
func alternativesOf(t *kube.Type) []string {
	switch t.Name {
	case "Volume":
		return slices.DeleteFunc(t.FieldNames(), func(name string) bool { return name == "name" })
	case "EnvVarSource", "LifecycleHandler", "IngressBackend", "ServiceBackendPort":
		return t.FieldNames()
	case "EnvVar":
		return []string{"value", "valueFrom"}
	case "Probe":
		return []string{"exec", "httpGet", "tcpSocket", "grpc"}
	case "PodDisruptionBudgetSpec":
		return []string{"minAvailable", "maxUnavailable"}
	case "EnvFromSource":
		return []string{"configMapRef", "secretRef"}
	case "MetricTarget":
		return []string{"value", "averageValue", "averageUtilization"}
	case "PodResourceClaim":
		return []string{"resourceClaimName", "resourceClaimTemplateName"}
	}
	return nil
}

// dropAlternatives removes the fields that the patch's choice rules out.
func dropAlternatives(result *draft, patch tree.Map, t *kube.Type) {
	if t == nil {
		return
	}
	strategy := patch["type"]
	if (strategy == "Recreate" || strategy == "OnDelete") && t.Field("rollingUpdate") != nil && patch["rollingUpdate"] == nil {
		result.remove("rollingUpdate")
	}
	fields := alternativesOf(t)
	sets := func(field string) bool { return patch[field] != nil && result.Map[field] != nil }
	if !slices.ContainsFunc(fields, sets) {
		return
	}
	for _, field := range fields {
		if !sets(field) {
			result.remove(field)
		}
	}
}

// isRuledOut reports whether a field is gone because the new map has chosen
// another alternative. A map of unknown type may be an env entry, a volume or a probe.
func isRuledOut(field string, old, now tree.Map, t *kube.Type) bool {
	if field == "rollingUpdate" {
		return now["type"] == "Recreate" || now["type"] == "OnDelete"
	}
	types := []*kube.Type{t}
	if t == nil || t.Name == "" {
		container := kube.PodSpec().Field("containers").Element()
		types = []*kube.Type{container.Field("env").Element(), container.Field("livenessProbe"), kube.PodSpec().Field("volumes").Element()}
	}
	return slices.ContainsFunc(types, func(t *kube.Type) bool {
		fields := alternativesOf(t)
		return slices.Contains(fields, field) && slices.ContainsFunc(fields, func(other string) bool { return now[other] != nil && old[other] == nil })
	})
}
