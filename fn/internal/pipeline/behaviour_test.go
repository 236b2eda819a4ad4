package pipeline_test

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
)

// behaviour is one entry of a file in testdata/behaviours.
type behaviour struct {
	Name      string
	Spec      map[string]any
	Mutations []any
	// Support is given beside the Release. Input replaces testdata/objects.yaml.
	Support, Input string
	// Want maps "Kind/name/path" to the value there, or to "(absent)".
	Want map[string]any
	// Error and Warning are part of the one message expected.
	Error, Warning string
}

func read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

func render(t testing.TB, release, input string) (string, report.Results) {
	run := pipeline.Mutate(t.Context(), pipeline.Job{
		Support: []manifest.File{{Name: "release.yaml", Text: release}},
		Input:   []manifest.File{{Name: "input.yaml", Text: input}},
	})
	return run.Input.Stream.Text(run.Edits), run.Results
}

func objectsIn(t testing.TB, text string) (objects []any) {
	for doc := range strings.SplitSeq("\n"+text, "\n---\n") {
		if v := treetest.Value(t, doc+"\n"); v != nil {
			objects = append(objects, v)
		}
	}
	return objects
}

func (b behaviour) release() string {
	spec := tree.Map{"cluster": tree.Map{"name": "prod", "metadata": tree.Map{
		"region": "eu", "count": "3", "version": "1.10", "hostile": "x\"\ninjected: 'y' # z", "slashed": "example.com/a",
	}}}
	maps.Copy(spec, b.Spec)
	return tree.JSON(tree.Map{
		"apiVersion": "release-fn.dev/v1alpha1", "kind": "Release", "metadata": tree.Map{"name": "shop"},
		"spec": spec, "mutations": b.Mutations,
	}) + "\n---\n" + b.Support
}

func TestBehaviours(t *testing.T) {
	files, err := filepath.Glob("testdata/behaviours/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	objects := read(t, "testdata/objects.yaml")
	for _, file := range files {
		var behaviours []behaviour
		require.NoError(t, yaml.UnmarshalStrict([]byte(read(t, file)), &behaviours), file)
		for _, b := range behaviours {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml")+"/"+b.Name, func(t *testing.T) {
				t.Parallel()
				b.check(t, cmp.Or(b.Input, objects))
			})
		}
	}
}

func (b behaviour) check(t *testing.T, input string) {
	out, results := render(t, b.release(), input)
	require.NotContains(t, results.Error(), "hunter2", "every secret in these files holds this word")
	require.Equal(t, b.Error != "", results.Failed(), results.Error())
	if message := b.Error + b.Warning; message == "" {
		require.NotEmpty(t, b.Want, "the behaviour asserts nothing")
		require.Empty(t, results.Error())
	} else {
		require.Contains(t, results.Error(), message)
	}
	if b.Error != "" {
		assert.Equal(t, input, out)
		return
	}
	byName := tree.Map{}
	for _, o := range objectsIn(t, out) {
		ref := manifest.RefOf(o)
		byName = tree.With(byName, o, ref.Kind, ref.Name)
	}
	for pointer, want := range b.Want {
		path, err := tree.ParsePath("/" + pointer)
		require.NoError(t, err)
		got, found := path.Lookup(byName)
		if !found {
			got = "(absent)"
		}
		assert.Equal(t, tree.JSON(want), tree.JSON(got), pointer)
	}
}

// TestCases runs the faults that people report of other tools. A case ends in
// the same values, the same text, or an error with certain words.
func TestCases(t *testing.T) {
	dirs, err := filepath.Glob("../../../testdata/cases/*/*")
	require.NoError(t, err)
	require.NotEmpty(t, dirs)
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			out, results := render(t, read(t, dir+"/release.yaml"), read(t, dir+"/input.yaml"))
			if words, err := os.ReadFile(dir + "/error.txt"); err == nil {
				require.True(t, results.Failed())
				for word := range strings.Lines(string(words)) {
					assert.Contains(t, results.Error(), strings.TrimSpace(word))
				}
				return
			}
			require.Empty(t, results.Error())
			if exact, err := os.ReadFile(dir + "/exact.yaml"); err == nil {
				assert.Equal(t, string(exact), out)
			} else {
				assert.Equal(t, objectsIn(t, read(t, dir+"/expected.yaml")), objectsIn(t, out))
			}
		})
	}
}
