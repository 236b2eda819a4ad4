package pipeline_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// FuzzCustomResource merges any patch into any custom resource, by any CRD. That
// must not panic, and a run that fails leaves the input as it was.
func FuzzCustomResource(f *testing.F) {
	const keyed = "{properties: {l: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k, p], items: {properties: {k: {default: a}, p: {default: 1}}}}}}"
	f.Add(keyed, "{l: [{k: a}, b, null, [c]]}", "{l: [b, {p: 2}, {k: a, $patch: delete}]}")
	f.Add(keyed, "{l: [{k: a, v: [1]}, {k: a, p: 2}]}", "{l: [{k: a, v: [$patch: append, 2]}], $setElementOrder/l: [{k: a}, 1]}")
	f.Add("{properties: {l: {type: array, x-kubernetes-list-type: set}}}", "{l: [a, {b: c}]}", "{l: [c], $deleteFromPrimitiveList/l: [a, []]}")
	f.Add("{additionalProperties: {type: integer}}", "{containers: [{name: a, args: [-a, b]}]}", "{containers: [{name: b, image: c}, {name: a, args: [$patch: flags, -a]}], x: }")
	f.Fuzz(func(t *testing.T, schema, spec, patch string) {
		input := "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ws.a.b}, spec: {group: a.b, names: {kind: W}, " +
			"versions: [{name: v1, schema: {openAPIV3Schema: {properties: {spec: " + schema + "}}}}]}}\n---\n" +
			"{apiVersion: a.b/v1, kind: W, metadata: {name: w}, spec: " + spec + "}\n"
		for _, kind := range []string{"strategicMergePatch", "goTemplate"} {
			b := behaviour{Mutations: []any{tree.Map{"type": kind, "target": tree.Map{"kind": "W"}, "inline": "spec: " + patch}}}
			if out, results := render(t, b.release(), input); results.Failed() {
				require.Equal(t, input, out)
			}
		}
	})
}
