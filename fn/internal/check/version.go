package check

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/schema"
)

// checkVersion finds an apiVersion or kind that no cluster serves.
func checkVersion(root *node, builtin bool, definitions []*kube.Definition) {
	ref := root.walk.ref
	removed := kube.RemovedIn(ref.APIVersion, ref.Kind)
	if builtin && removed == 0 || ref.APIVersion == "" || ref.Kind == "" {
		return
	}
	group, _ := ref.GroupVersion()
	var versions, kinds []string
	for _, d := range definitions {
		versions = append(versions, d.APIVersion)
	}
	isBuiltinGroup := builtin
	for apiVersion, kind := range kube.Served {
		other, _ := report.Ref{APIVersion: apiVersion}.GroupVersion()
		if other == group {
			isBuiltinGroup, kinds = true, append(kinds, kind)
		}
		if kind == ref.Kind && definitions == nil {
			versions = append(versions, apiVersion)
		}
	}
	// The group of a CRD has a dot, so app/v1 is a slip. So is a group that nearly is that of a built-in namesake.
	isSlip := slices.ContainsFunc(versions, func(apiVersion string) bool {
		other, _ := report.Ref{APIVersion: apiVersion}.GroupVersion()
		return !strings.Contains(group, ".") || schema.Nearly(group, other) && !strings.HasSuffix(group, ".x-k8s.io")
	})
	switch {
	case removed > 0:
		root.get("apiVersion").add(report.UnknownField, "Kubernetes 1.%d removed %v of this kind; it has %v", removed, ref.APIVersion, report.List(versions))
	case definitions == nil && !isBuiltinGroup && !isSlip, slices.Contains(versions, ref.APIVersion):
	case versions != nil:
		root.get("apiVersion").add(report.UnknownField, "the kind has no version %v; it has %v", ref.APIVersion, report.List(versions))
	default:
		root.get("kind").add(report.UnknownField, "%v has no kind %v%v", ref.APIVersion, ref.Kind, schema.Suggest(ref.Kind, kinds))
	}
}
