package pipeline_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
)

const twoFiles = `apiVersion: v1
kind: ConfigMap
metadata: {name: conf}
data:
  f: |
    # top
    z: 'one' # beside
    l:
    - a # first
    b: 1
  g: '{"k": 1}'
`

// inFiles are operations that work in any order. Some read what the others have written.
var inFiles = []string{
	`{op: replace, path: /data/f/z, value: two}`,
	`{op: replace, path: /data/f/z, value: 3}`,
	`{op: add, path: /data/f/x, value: "{{ .object.metadata.name }}"}`,
	`{op: add, path: /data/f/c, value: {k: 1}}`,
	`{op: add, path: /data/f/l/-, value: "{{ len .object.data.f }}"}`,
	`{op: add, path: /data/f/l/-, value: b}`,
	`{op: remove, path: /data/f/b, optional: true}`,
	`{op: add, path: /data/g/j, value: 2}`,
	`{op: add, path: /data/g/size, value: '{{ len (index .object.data "f") }}'}`,
	`{op: add, path: /data/seen, value: "{{ range .object.data }}{{ len . }},{{ end }}"}`,
	`{op: add, path: /data/other, value: x}`,
	`{op: copy, from: /data/f, path: /data/copy}`,
	`{op: substitute, path: /data/f, pattern: two, value: three, optional: true}`,
	`{op: remove, path: /data/g, was: none, optional: true}`,
}

func TestOperationsInOneMutationGiveWhatOneMutationEachGives(t *testing.T) {
	apply := func(patches []string, between string) []any {
		release := "apiVersion: release-fn.dev/v1alpha1\nkind: Release\nmutations:\n- {type: jsonPatch, patches: [" + strings.Join(patches, between) + "]}\n"
		run := pipeline.Mutate(t.Context(), pipeline.Job{
			WithOutcomes: true,
			Support:      []manifest.File{{Name: "release.yaml", Text: release}},
			Input:        []manifest.File{{Name: "conf.yaml", Text: twoFiles}},
		})
		require.False(t, run.Results.Failed(), "%v\n%s", run.Results, release)
		var values []any
		for _, outcome := range run.Outcomes {
			values = append(values, outcome.Value)
		}
		require.Len(t, values, 1)
		return values
	}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var patches []string
		for _, i := range random.Perm(len(inFiles))[:8] {
			patches = append(patches, inFiles[i])
		}
		require.Equal(t, apply(patches, "]}\n- {type: jsonPatch, patches: ["), apply(patches, ", "), patches)
	}
}
