package derive_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/derive"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
)

func file(v any) []manifest.File { return []manifest.File{{Text: manifest.Encode(v)}} }

// carry derives the change from old to now, and makes it to another object.
func carry(t *testing.T, old, now, onto any) any {
	release, err := derive.Release(t.Context(), derive.Options{Name: "derived"}, file(old), file(now))
	require.NoError(t, err)
	run := pipeline.Mutate(t.Context(), pipeline.Job{Support: []manifest.File{{Text: release}}, Input: file(onto)})
	require.False(t, run.Results.Failed(), "%v\n%s", run.Results, release)
	return treetest.Value(t, run.Input.Stream.Text(run.Edits))
}

func TestAnyChangeIsDerived(t *testing.T) {
	for seed := range uint64(1000) {
		r := treetest.New(seed)
		old := tree.Map{"apiVersion": "a/v1", "kind": "Widget", "metadata": tree.Map{"name": "a+b"}, "spec": r.Map(5)}
		now := old
		for range 1 + r.IntN(4) {
			now = tree.With(now, r.Edit(now["spec"]), "spec")
		}
		require.Equal(t, tree.JSON(now), tree.JSON(carry(t, old, now, old)), "seed %d", seed)
		require.Equal(t, tree.JSON(now), tree.JSON(carry(t, old, now, now)), "seed %d, run again", seed)
	}
}

// some returns elements for a few of five names, in any order.
func some(r treetest.Random, element func(name string) tree.Map) (list []any) {
	for _, i := range r.Perm(5)[:1+r.IntN(4)] {
		list = append(list, element(fmt.Sprint("n", i)))
	}
	return list
}

func pod(r treetest.Random) tree.Map {
	return tree.Map{"apiVersion": "v1", "kind": "Pod", "metadata": tree.Map{"name": "web"}, "spec": tree.Map{
		"containers": some(r, func(name string) tree.Map {
			c := tree.Map{"name": name, "image": treetest.Pick(r, "a", "b")}
			if r.IntN(4) > 0 {
				c["env"] = some(r, func(name string) tree.Map { return tree.Map{"name": name, "value": treetest.Pick(r, "1", "{{ x }}")} })
			}
			return c
		}),
	}}
}

// arranged returns a value with each of its lists put in another order.
func arranged(v any, arrange func([]any)) any {
	switch v := v.(type) {
	case []any:
		list := make([]any, len(v))
		for i := range v {
			list[i] = arranged(v[i], arrange)
		}
		arrange(list)
		return list
	case tree.Map:
		m := tree.Map{}
		for _, key := range tree.Keys(v) {
			m[key] = arranged(v[key], arrange)
		}
		return m
	}
	return v
}

func TestAChangeCarriesOntoAVariantWithShuffledLists(t *testing.T) {
	byName := func(list []any) {
		slices.SortFunc(list, func(a, b any) int { return strings.Compare(tree.At[string](a, "name"), tree.At[string](b, "name")) })
	}
	for seed := range uint64(500) {
		r := treetest.New(seed)
		old, now := pod(r), pod(r)
		require.Equal(t, now, carry(t, old, now, old), "seed %d", seed)
		variant := arranged(old, func(list []any) { r.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] }) })
		// A container that is to be removed must be just as OLD has it.
		containers := tree.At[[]any](variant, "spec", "containers")
		for i, c := range containers {
			path := tree.Path{"spec", "containers", "[name=" + tree.At[string](c, "name") + "]"}
			if _, stays := path.Lookup(now); !stays {
				containers[i], _ = path.Lookup(old)
			}
		}
		require.Equal(t, arranged(now, byName), arranged(carry(t, old, now, variant), byName), "seed %d", seed)
	}
}

func TestAnObjectThatStoodTwiceIsDeletedOnce(t *testing.T) {
	const gone, kept = "---\n{apiVersion: v1, kind: Pod, metadata: {name: a}}\n", "---\n{apiVersion: v1, kind: Pod, metadata: {name: b}}\n"
	release, err := derive.Release(t.Context(), derive.Options{Name: "r"}, []manifest.File{{Text: gone + gone + kept}}, []manifest.File{{Text: kept}})
	require.NoError(t, err)
	require.Equal(t, 1, strings.Count(release, "$patch: delete"), release)
}
