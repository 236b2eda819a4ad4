package patch_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/patch"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
)

// operation reads an operation from YAML.
func operation(t *testing.T, text string) patch.Operation {
	m := tree.At[tree.Map](treetest.Value(t, "{"+text+"}"))
	path := func(field string) tree.Path {
		parsed, err := tree.ParsePath(tree.At[string](m, field))
		require.NoError(t, err)
		return parsed
	}
	op := patch.Operation{
		Op: tree.At[string](m, "op"), Path: path("path"), From: path("from"), Optional: tree.At[bool](m, "optional"),
		CreateParents: tree.At[bool](m, "createParents"), Value: func(*kube.Type, any) any { return m["value"] },
	}
	if was, given := m["was"]; given {
		op.Was = func(*kube.Type, any) any { return was }
	}
	return op
}

func TestOperations(t *testing.T) {
	const rules = "{l: [{k: a/b}, {k: c}, {k: a/b}]}"
	for _, c := range []struct{ doc, op, want, fault string }{
		{"{a: 1}", "op: replace, path: /a, was: 1, value: 2", "{a: 2}", ""},
		{"{a: 2}", "op: replace, path: /a, was: 1, value: 2", "{a: 2}", ""},
		{"{a: 3}", "op: replace, path: /a, was: 1, value: 2", "", "/a: conflict: the value is 3, but was expects 1"},
		{"{a: 3}", "op: replace, path: /a, was: 1, value: 2, optional: true", "{a: 3}", ""},
		{"{}", "op: replace, path: /a, was: null, value: 2", "{a: 2}", ""},
		{"{}", "op: add, path: /a, was: 1, value: 2", "", "there is no value"},
		{"{}", "op: add, path: /a, was: 1, value: 2, optional: true", "{}", ""},
		{"{a: 1}", "op: add, path: /a, was: null, value: 2", "", "was expects none"},
		{"{l: []}", "op: add, path: /l/-, was: 1, value: 2", "", "use replace"},
		{"{l: [b]}", "op: replace, path: '/l/[=a]', was: a, value: b", "{l: [b]}", ""},
		{"{l: [c]}", "op: replace, path: '/l/[=a]', was: a, value: b", "", "not found"},
		{"{a: 1}", "op: remove, path: /a, was: 1", "{}", ""},
		{"{a: 2}", "op: remove, path: /a, was: 1", "", "conflict"},
		{"{}", "op: remove, path: /a/b, was: 1", "{}", ""},
		{"{l: []}", "op: remove, path: '/l/[k=a]/b', was: 1", "", "not found"},
		{"{l: [1, 2]}", "op: remove, path: /l/*, was: 1, optional: true", "{l: [2]}", ""},
		{"{a: 1}", "op: move, from: /a, path: /b, was: 1", "{b: 1}", ""},
		{"{b: 1}", "op: move, from: /a, path: /b, was: 1", "{b: 1}", ""},
		{"{a: 2}", "op: copy, from: /a, path: /b, was: 1", "", "conflict"},
		{"{a: 2}", "op: move, from: /a, path: /b, was: 1, optional: true", "{a: 2}", ""},

		{rules, "op: remove, path: '/l/*[k=a/b]'", "{l: [{k: c}]}", ""},
		{rules, "op: move, from: '/l/*[k=a/b]/k', path: '/l/*[k=a/b]/j'", "{l: [{j: a/b}, {k: c}, {j: a/b}]}", ""},
		{rules, "op: remove, path: '/l/*[k=a/c]'", "", `did you mean "a/b"?`},
		{rules, "op: remove, path: '/l/*[k=d]', optional: true", rules, ""},
		{"{}", "op: remove, path: '/l/*[k=d]'", "", "not found"},
		{"{l: [{m: {a.b/c: x}}]}", "op: remove, path: '/l/[m.a.b~1c=x]'", "{l: []}", ""},
		{"{l: [{a.b: x, a: {b: z}}]}", "op: remove, path: '/l/[a.b=x]'", "{l: []}", ""},

		{"{a/b: 1}", "op: remove, path: /a/b, optional: true", "", "a~1b"},
		{"{rules: []}", "op: remove, path: /rulez/*/for", "", `did you mean "rules"?`},
		{"{kind: Pod, spec: {}}", "op: add, path: /spec/containerz/*/tty, value: true, createParents: true", "", `did you mean "containers"?`},
		{"{kind: Pod, spec: {}}", "op: remove, path: /spec/hostNetwrok, optional: true", "", `did you mean "hostNetwork"?`},
		{"{labels: {}}", "op: add, path: /lables/a, value: 1", "", `did you mean "labels"?`},
	} {
		t.Run(c.doc+c.op, func(t *testing.T) {
			p := patch.Patcher{Value: treetest.Value(t, c.doc)}
			p.Type, _ = kube.ForKind("v1", tree.At[string](p.Value, "kind"))
			fault := p.Apply(operation(t, c.op))
			if c.fault == "" {
				require.Nil(t, fault)
				require.Equal(t, treetest.Value(t, c.want), p.Value)
				return
			}
			require.NotNil(t, fault)
			assert.Contains(t, fault.Error(), c.fault)
			assert.NotContains(t, fault.Error(), "optional")
		})
	}
}

func TestAConflictShowsNoValueOfASecret(t *testing.T) {
	p := patch.Patcher{Value: tree.Map{"a": "hunter2"}}
	assert.NotContains(t, p.Apply(operation(t, "op: remove, path: /a, was: hunter3")).Text(report.SecretObject), "hunter")
}

func TestOverwritesAreRecordedByKeyedPaths(t *testing.T) {
	p := patch.Patcher{Value: treetest.Value(t, `{l: [{name: a, x: [1], z: [2]}, {name: b, z: [3]}], text: "m: {a: 1}\n", r: [1], w: [1]}`)}
	for _, text := range []string{
		"op: copy, from: /l/*/z, path: /l/*/x", "op: add, path: /l/1/z, value: 4", "op: add, path: /text/m, value: {}",
		"op: replace, path: /r, value: []", "op: add, path: /w, was: [1], value: []",
	} {
		require.Nil(t, p.Apply(operation(t, text)))
	}
	var got []string
	for _, o := range p.Overwritten {
		got = append(got, fmt.Sprint(o.Path, " ", tree.JSON(o.Old), " ", tree.JSON(o.New)))
	}
	assert.Equal(t, []string{"/l/[name=a]/x [1] [2]", "/l/[name=b]/z [3] 4", `/text/m {"a":1} {}`}, got)
}

func TestAValueIsGivenTheDeclaredTypeAndWhatItReplaces(t *testing.T) {
	integer := &kube.Type{Kind: kube.Integer}
	p := patch.Patcher{Value: tree.Map{"l": []any{"old"}}, Declared: &kube.Type{Kind: kube.Map, Elem: &kube.Type{Kind: kube.List, Elem: integer}}}
	var got []any
	require.Nil(t, p.Apply(patch.Operation{Op: "replace", Path: tree.Path{"l", "0"}, Value: func(typ *kube.Type, old any) any {
		got = []any{typ, old}
		return nil
	}}))
	assert.Equal(t, []any{integer, "old"}, got)
}

func TestACopyOfALargeMapIsNotSharedWithItsSource(t *testing.T) {
	large := tree.Map{}
	for i := range 40 {
		large[fmt.Sprint("k", i)] = "v"
	}
	p := patch.Patcher{Value: tree.Map{"a": large}}
	// The first operation makes the map a draft, which later ones may change in place.
	for _, text := range []string{"op: add, path: /a/first, value: 1", "op: copy, from: /a, path: /b", "op: add, path: /b/second, value: 2"} {
		require.Nil(t, p.Apply(operation(t, text)))
	}
	assert.Len(t, tree.Get(p.Value, "a"), 41)
	assert.Len(t, tree.Get(p.Value, "b"), 42)
}
