package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"text/template"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

const (
	// kustomize gives no prefix to these kinds, whose names have a meaning.
	addPrefix = `- type: jsonPatch
  target: {exclude: [{kind: CustomResourceDefinition}, {kind: APIService}, {kind: Namespace}]}
  patches: [{op: replace, path: /metadata/name, value: 'p-{{ .object.metadata.name }}'}]
`
	setNamespace = "- {type: jsonPatch, patches: [{op: add, path: /metadata/namespace, value: shop}]}\n"
)

// TestReferencesFollowAsInKustomize renames and moves generated objects. They
// avoid the departures that docs/migrating.md lists.
func TestReferencesFollowAsInKustomize(t *testing.T) {
	for name, c := range map[string]struct {
		kustomization, mutations string
		namespaces               []string
	}{
		"prefix":                   {"namePrefix: p-", addPrefix, []string{"a", "b"}},
		"prefix with no namespace": {"namePrefix: p-", addPrefix, []string{""}},
		"move":                     {"namespace: shop", setNamespace, []string{"a"}},
		"move from no namespace":   {"namespace: shop", setNamespace, []string{""}},
		"move, then prefix":        {"namespace: shop\nnamePrefix: p-", setNamespace + addPrefix, []string{""}},
		"prefix, then move":        {"namespace: shop\nnamePrefix: p-", addPrefix + setNamespace, []string{"a"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(5) {
				dir := t.TempDir()
				input, manifests := filepath.Join(dir, "objects.yaml"), generateObjects(t, seed, c.namespaces)
				require.NoError(t, os.WriteFile(input, []byte(manifests), 0o600))
				require.NoError(t, os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte("resources: [objects.yaml]\n"+c.kustomization), 0o600))
				want, err := kustomize(dir)
				require.NoError(t, err)
				got := releaseFn(t, asRelease("mutations:\n"+c.mutations), "render", "-r", "-", input)
				require.Equal(t, byIdentity(t, want), byIdentity(t, got), "seed %d", seed)
			}
		})
	}
}

// generateObjects fills the template once for each namespace. Objects of all
// kinds and namespaces share a few names, and some references name no object.
func generateObjects(t *testing.T, seed uint64, namespaces []string) string {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	objects, err := template.New("").Funcs(template.FuncMap{
		"pick":  pick,
		"ref":   func() string { return pick("web", "db", "absent") },
		"names": func() []string { return []string{"web", "db"}[:1+random.IntN(2)] },
	}).Parse(read(t, "testdata/references.yaml.tmpl"))
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, objects.Execute(&out, namespaces))
	return out.String()
}

func byIdentity(t *testing.T, stream string) map[string]any {
	objects := map[string]any{}
	for document := range strings.SplitSeq("\n"+stream, "\n---\n") {
		var object map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(document), &object))
		if metadata, ok := object["metadata"].(map[string]any); ok {
			objects[fmt.Sprintf("%v/%v/%v", object["kind"], metadata["namespace"], metadata["name"])] = object
		}
	}
	require.NotEmpty(t, objects)
	return objects
}
