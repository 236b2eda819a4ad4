package derive_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/derive"
	"github.com/release-fn/release-fn/fn/internal/manifest"
)

func TestLiveObjects(t *testing.T) {
	const (
		deployment = "apiVersion: apps/v1\nkind: Deployment\n"
		secret     = "apiVersion: v1\nkind: Secret\n"
		old        = "metadata: {name: web}\n"
		replicas   = `{"f:spec": {"f:replicas": {}}}`
		autoscaler = "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\n" + old + "spec: {scaleTargetRef: {kind: Deployment, name: web}}\n"
		nothing    = "mutations: []"
	)
	live := func(manager, fields string) string {
		return "metadata: {name: web, namespace: shop, managedFields: [{manager: " + manager + ", operation: Update, fieldsV1: " + fields + "}]}\n"
	}
	pod := func(containers string) string {
		return "spec: {template: {spec: {containers: [" + containers + "]}}}\n"
	}
	for name, c := range map[string]struct{ old, live, want string }{
		"scaled by hand":          {deployment + old + "spec: {replicas: 2}", deployment + live("kubectl", replicas) + "spec: {replicas: 0}", "value: 0"},
		"scaled by a controller":  {deployment + old + "spec: {replicas: 2}", deployment + live("hpa", replicas) + "spec: {replicas: 7}", nothing},
		"no owner, an autoscaler": {deployment + old + "spec: {}\n" + autoscaler, deployment + live("kubectl", `{"f:metadata": {}}`) + "spec: {replicas: 7}", nothing},
		"an injected container":   {deployment + old + pod("{name: a}"), deployment + live("kubectl-edit", replicas) + pod("{name: mesh}, {name: a}"), nothing},
		"a removed container":     {deployment + old + pod("{name: a}, {name: b}"), deployment + live("kubectl-edit", replicas) + pod("{name: a}"), "[name=b]"},
		"a new false":             {deployment + old + pod("{name: a}"), deployment + live("kubectl-edit", `{"f:spec": {}}`) + pod("{name: a, securityContext: {privileged: false}}"), "privileged"},
		"a changed Secret":        {secret + old + "stringData: {a: b}", secret + live("kubectl-edit", `{"f:data": {"f:a": {}}}`) + "data: {a: Yw==}", "--with-secrets"},
		"a controller's object":   {secret + old, deployment + live("operator", replicas) + "spec: {replicas: 2}", "LIVE has no object of OLD"},
	} {
		got, err := derive.Release(t.Context(), derive.Options{Name: "derived"}, []manifest.File{{Text: c.old}}, []manifest.File{{Text: c.live}})
		if err != nil {
			got = err.Error()
		}
		require.Contains(t, got, c.want, name)
	}
}
