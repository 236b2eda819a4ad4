package manifest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
)

func TestAStringKeepsItsStyle(t *testing.T) {
	for _, text := range []string{
		"t: |+\n  a: old\n\n\nu: 1\n", "t: |+\n  a: old\nu: 1\n", "t: |-\n  a: old\n", "t: |2-\n  a: old\n", "t: |+4 # c\n    a: old\n",
		"t: >\n  {a: 1,\n  b: old,\n  c: 2}\n", "t: >-\n  a: 1\n\n  b: old\n", "t: 'a: 1\n\n  b: old'\n", "t: \"a: old\\n\"\n",
	} {
		doc := parse(t, text)
		got, _ := doc.Rewrite(tree.With(doc.Value.(tree.Map), strings.Replace(tree.At[string](doc.Value, "t"), "old", "newer", 1), "t"))
		assert.Equal(t, strings.Replace(text, "old", "newer", 1), got)
	}
	got, _ := parse(t, "t: >\n  a:\n    b: 1\n").Rewrite(tree.Map{"t": "a:\n  b: 1\nc: 2\nd: 3\n"})
	assert.Equal(t, "t: >\n  a:\n    b: 1\n  c: 2\n\n  d: 3\n", got)
}

func TestRepeatedKeysNeverResurface(t *testing.T) {
	r := treetest.New(3)
	for _, text := range []string{
		"m:\n  a: 1\n  b: {c: 1, c: 2}\n  a: {x: &x 1}\n  a: {x: 2}\nz: *x\n",
		"m:\n- a: 1\n  a: 1\n  b: 2\n",
		`{"m": {"a": 1, "b": 2, "a": [3]}}`,
	} {
		doc := parse(t, text)
		for range 500 {
			want := r.Edit(r.Edit(doc.Value))
			got, _ := doc.Rewrite(want)
			assert.Equal(t, want, treetest.Value(t, got), got)
		}
	}
	got, _ := parse(t, "m:\n  a: 1\n  a: 2\n").Rewrite(treetest.Value(t, "m: {a: 2, b: 3}"))
	assert.Equal(t, "m:\n  a: 1\n  a: 2\n  b: 3\n", got)
}

func TestVariablesAreQuotedWhereAStringIsMeant(t *testing.T) {
	const pod, custom = "apiVersion: v1\nkind: Pod\nspec:\n", "apiVersion: a/v1\nkind: A\nspec:\n"
	for text, want := range map[string]string{
		pod + "  a: 1\n":                 pod + "  a: 1\n  nodeName: \"${V}\"\n",
		pod + "  nodeName: 'a'\n":        pod + "  nodeName: '${V}'\n",
		pod + "  nodeName: ${V}\n":       pod + "  nodeName: ${V}\n  priority: ${V}\n",
		pod + "  priority: \"${OLD}\"\n": pod + "  priority: ${V}\n",
		custom + "  a: x\n  b: 1\n":      custom + "  a: \"${V}\"\n  b: ${V}\n  c: ${V}\n",
		custom + "  a: \"${OLD}\"\n":     custom + "  a: \"${V}\"\n",
		custom + "  b: 1\n":              custom + "  b: 1\n  containers:\n  - name: a\n    image: \"${V}\"\n    tty: ${V}\n",
	} {
		got, _ := parse(t, text).Rewrite(treetest.Value(t, want))
		assert.Equal(t, want, got)
	}
}

// FuzzEmbedded checks that an edit of an embedded document reads back, or is refused.
func FuzzEmbedded(f *testing.F) {
	for i, text := range append(samples(f), "a: &a {on: 1.0, r: !Ref x}\nb: *a\nc: !If\n- ~\n- !Sub |\n  x\n") {
		f.Add(text, uint64(i))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		doc, fault := manifest.ReadEmbedded(text)
		if fault != nil || tree.IsScalar(doc.Value) || !tree.Fits(doc.Value, 1<<16, 100) {
			return
		}
		want := treetest.New(seed).Edit(doc.Value)
		got, fault := doc.Rewrite(want, "")
		if fault != nil {
			return
		}
		back, fault := manifest.ReadEmbedded(got)
		if assert.Nil(t, fault, "%q\nbecame\n%q", text, got) {
			assert.Equal(t, want, back.Value, "%q\nbecame\n%q", text, got)
		}
	})
}
