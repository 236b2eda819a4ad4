package pipeline_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func indented(text string) string {
	return " " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
}

// FuzzFunction checks the whole function: its output holds what the mutations
// gave, or after an error what came in, and untouched items keep their bytes.
func FuzzFunction(f *testing.F) {
	dirs, err := filepath.Glob("../../../testdata/cases/*/*")
	require.NoError(f, err)
	for _, dir := range dirs {
		list := "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n"
		for doc := range strings.SplitSeq(read(f, dir+"/input.yaml"), "---\n") {
			list += "-" + indented(doc)
		}
		release, _, _ := strings.Cut(read(f, dir+"/release.yaml"), "\n---\n")
		f.Add(list + "functionConfig:\n " + indented(release))
	}
	f.Add(read(f, "../../../testdata/resourcelist.yaml"))
	f.Add("kind: ResourceList\nitems:\n- a: |\n    no last line break")
	f.Add("kind: ResourceList\nitems: []\nfunctionConfig:\n " + indented(read(f, "../../../examples/gates/release.yaml")))
	f.Fuzz(func(t *testing.T, input string) {
		run := pipeline.Render(t.Context(), pipeline.Job{
			Input: []manifest.File{{Text: input}}, Function: true, WithObjects: true,
		})
		var out strings.Builder
		require.NoError(t, run.Write(t.Context(), &out))
		before, err := itemsOf(input)
		if err != nil || run.Input.List == nil {
			require.True(t, run.Results.Failed() || err != nil)
			return
		}
		after, err := itemsOf(out.String())
		require.NoError(t, err, out.String())
		if run.Results.Failed() {
			require.Equal(t, before, after)
			return
		}
		var want, got []tree.Map
		for _, o := range run.Objects {
			if !run.Plan.Program.Owns(o.Ref) {
				want = append(want, o.Value)
			}
		}
		for _, v := range after {
			if v != nil && !run.Plan.Program.Owns(manifest.RefOf(v)) {
				got = append(got, v)
			}
		}
		require.Equal(t, want, got)
		for i, item := range run.Input.Stream.Items {
			if run.Edits[i] == (manifest.Edit{}) && !strings.Contains(item.Text, "ResourceList") {
				require.Contains(t, out.String(), item.Text)
			}
		}
	})
}

func itemsOf(text string) (items []tree.Map, err error) {
	docs, err := manifest.Documents(manifest.File{Text: text})
	for _, doc := range docs {
		for _, o := range krm.Objects(doc) {
			items = append(items, o.Value)
		}
	}
	return items, err
}
