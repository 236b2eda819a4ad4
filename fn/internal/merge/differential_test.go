package merge_test

import (
	"fmt"
	"slices"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/merge"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
)

// generator makes objects of built-in kinds from small pools of names, so that
// objects and patches overlap. It stays clear of our departures from kubectl:
// ports are all TCP, no env value uses another, and no alternative changes.
type generator struct {
	treetest.Random
	// patch allows nulls and directives.
	patch bool
}

func (g generator) some(fields tree.Map) tree.Map {
	for _, key := range tree.Keys(fields) {
		switch n := g.IntN(10); {
		case n < 3:
			delete(fields, key)
		case n == 3 && g.patch:
			fields[key] = nil
		}
	}
	return fields
}

func (g generator) word() string { return treetest.Pick(g.Random, "a", "b", "c") }

func (g generator) words() (list []any) {
	for _, i := range g.Perm(5)[:1+g.IntN(4)] {
		list = append(list, fmt.Sprint("w", i))
	}
	return list
}

func (g generator) keyed(key string, element func() tree.Map) (list []any) {
	for _, i := range g.Perm(6)[:1+g.IntN(5)] {
		e := element()
		if g.patch && g.IntN(6) == 0 {
			e = tree.Map{"$patch": "delete"}
		}
		e[key] = fmt.Sprint("k", i)
		if key != "name" {
			e[key] = int64(8000 + i)
		}
		list = append(list, e)
	}
	return list
}

func (g generator) metadata() tree.Map {
	return g.some(tree.Map{"labels": g.some(tree.Map{"x": g.word(), "y": g.word()}), "finalizers": g.words()})
}

func (g generator) podSpec() tree.Map {
	container := func() tree.Map {
		return g.some(tree.Map{
			"image": g.word(), "args": g.words(),
			"env":   g.keyed("name", func() tree.Map { return tree.Map{"value": g.word()} }),
			"ports": g.keyed("containerPort", func() tree.Map { return g.some(tree.Map{"name": g.word()}) }),
		})
	}
	return g.some(tree.Map{
		"containers":   g.keyed("name", container),
		"volumes":      g.keyed("name", func() tree.Map { return tree.Map{"configMap": tree.Map{"name": g.word()}} }),
		"tolerations":  []any{tree.Map{"key": g.word()}},
		"nodeSelector": g.some(tree.Map{"x": g.word(), "y": g.word()}),
	})
}

var kinds = []struct {
	apiVersion, kind string
	goType           any
	spec             func(generator) tree.Map
}{
	{"v1", "Pod", corev1.Pod{}, generator.podSpec},
	{"v1", "Service", corev1.Service{}, func(g generator) tree.Map {
		return g.some(tree.Map{"ports": g.keyed("port", func() tree.Map { return tree.Map{"name": g.word()} }), "externalIPs": g.words()})
	}},
	{"apps/v1", "Deployment", appsv1.Deployment{}, func(g generator) tree.Map {
		return tree.Map{"replicas": int64(g.IntN(3)), "template": tree.Map{"metadata": g.metadata(), "spec": g.podSpec()}}
	}},
	{"batch/v1", "Job", batchv1.Job{}, func(g generator) tree.Map { return tree.Map{"template": tree.Map{"spec": g.podSpec()}} }},
}

// hasDirective reports whether kubectl copied a directive into its result, as it
// does from an element that it adds. That object is invalid, and ours is not.
func hasDirective(v any) bool {
	switch v := v.(type) {
	case tree.Map:
		return slices.ContainsFunc(tree.Keys(v), func(key string) bool { return merge.IsDirective(key) || hasDirective(v[key]) })
	case []any:
		return slices.ContainsFunc(v, hasDirective)
	}
	return false
}

func TestStrategicMergeAgreesWithKubectl(t *testing.T) {
	const rounds = 6000
	r, compared := treetest.New(3), 0
	for i := range rounds {
		k := kinds[i%len(kinds)]
		object := func(g generator) tree.Map { return tree.Map{"metadata": g.metadata(), "spec": k.spec(g)} }
		base, patch := object(generator{r, false}), object(generator{r, true})
		original := tree.JSON(base)
		if i%3 == 0 { // kubectl's own patches use $setElementOrder, $retainKeys and $deleteFromPrimitiveList
			made, err := strategicpatch.CreateTwoWayMergePatch([]byte(original), []byte(tree.JSON(object(generator{r, false}))), k.goType)
			require.NoError(t, err)
			patch = treetest.Map(t, string(made))
		}
		theirs, err := strategicpatch.StrategicMergePatch([]byte(original), []byte(tree.JSON(patch)), k.goType)
		require.NoError(t, err)

		typ, _ := kube.ForKind(k.apiVersion, k.kind)
		ours, fault := (&merge.Merger{Strategic: true, AllowNearMiss: true}).Merge(base, patch, kube.Shape{Builtin: typ})
		require.Nil(t, fault)
		require.False(t, hasDirective(ours))
		require.Equal(t, original, tree.JSON(base), "the base was changed in place")
		if want := treetest.Value(t, string(theirs)); !hasDirective(want) {
			require.Empty(t, tree.Differ{}.Diff(want, ours, typ), "base  %s\npatch %s", original, tree.JSON(patch))
			compared++
		}
	}
	require.Greater(t, compared, rounds*3/4)
}

// withoutNullsInLists avoids where evanphx departs from RFC 7386, which takes a
// list as it is.
func withoutNullsInLists(v any, inList bool) any {
	switch v := v.(type) {
	case tree.Map:
		m := tree.Map{}
		for key, e := range v {
			if e != nil || !inList {
				m[key] = withoutNullsInLists(e, inList)
			}
		}
		return m
	case []any:
		list := make([]any, len(v))
		for i, e := range v {
			list[i] = withoutNullsInLists(e, true)
		}
		return list
	}
	return v
}

func TestRFC7386AgreesWithEvanphx(t *testing.T) {
	r := treetest.New(4)
	for range 5000 {
		base := r.Map(4)
		patch := withoutNullsInLists(r.Edit(r.Edit(base)), false).(tree.Map)
		theirs, err := jsonpatch.MergePatch([]byte(tree.JSON(base)), []byte(tree.JSON(patch)))
		require.NoError(t, err)
		ours, fault := (&merge.Merger{}).Merge(base, patch, kube.Shape{})
		require.Nil(t, fault)
		require.Equal(t, treetest.Value(t, string(theirs)), any(ours), "base  %s\npatch %s", tree.JSON(base), tree.JSON(patch))
	}
}
