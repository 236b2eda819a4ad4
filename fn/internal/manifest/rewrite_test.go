package manifest_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
)

// samples returns each test document with LF, with CRLF and with no last line break.
func samples(t testing.TB) []string {
	data, err := os.ReadFile("testdata/documents.yaml")
	require.NoError(t, err)
	var texts []string
	for text := range strings.SplitSeq(string(data), "---\n") {
		texts = append(texts, text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSuffix(text, "\n"))
	}
	return texts
}

func parse(t testing.TB, text string) *manifest.Document {
	t.Helper()
	doc, err := manifest.Item{Text: text}.Parse()
	require.NoError(t, err, text)
	return doc
}

func TestRandomEditsReadBack(t *testing.T) {
	r, edits, reencoded := treetest.New(1), 0, 0
	for _, text := range samples(t) {
		doc := parse(t, text)
		require.Equal(t, treetest.Value(t, text), doc.Value)
		for range 400 {
			want := doc.Value
			for range 1 + r.IntN(4) {
				want = r.Edit(want)
			}
			got, inPlace := doc.Rewrite(want)
			require.Equal(t, want, treetest.Value(t, got), "%s\nbecame\n%s", text, got)
			require.True(t, json.Valid([]byte(got)) || !json.Valid([]byte(text)), "JSON stays JSON:\n%s", got)
			if strings.Contains(text, "\r\n") {
				require.NotContains(t, strings.ReplaceAll(got, "\r\n", ""), "\n")
			}
			edits++
			if !inPlace && strings.Count(got, "\n") > 1 {
				reencoded++
				t.Logf("%s\nwas re-encoded as\n%s", text, got)
			}
		}
	}
	assert.Less(t, reencoded, edits/500)
}

func TestRandomEditsTouchOnlyTheirOwnEntry(t *testing.T) {
	r := treetest.New(2)
	for _, text := range samples(t) {
		m, isMap := parse(t, text).Value.(tree.Map)
		if !isMap || strings.HasPrefix(text, "{") {
			continue
		}
		// The sample's own lines are the neighbours of the entry that is edited.
		before, _ := parse(t, text).Rewrite(tree.With(m, tree.Map{"a": []any{"b", tree.Map{"c": "d"}}}, "subject"))
		others, _, _ := strings.Cut(before, "subject:")
		for range 100 {
			doc := parse(t, before)
			got, _ := doc.Rewrite(tree.With(doc.Value.(tree.Map), r.Edit(tree.Get(doc.Value, "subject")), "subject"))
			require.True(t, strings.HasPrefix(got, others), "%s\nbecame\n%s", before, got)
		}
	}
}

func TestChangingOneScalarChangesOneLine(t *testing.T) {
	text := samples(t)[0]
	doc := parse(t, text)
	for _, path := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "labels", "tier"}, {"spec", "empty"}} {
		got, _ := doc.Rewrite(tree.With(doc.Value.(tree.Map), "changed", path...))
		old := strings.Split(text, "\n")
		differing := slices.DeleteFunc(strings.Split(got, "\n"), func(line string) bool { return slices.Contains(old, line) })
		assert.Len(t, differing, 1, path)
		assert.Equal(t, len(old)-1, strings.Count(got, "\n"), path)
	}
}

func TestRewrite(t *testing.T) {
	tests := map[string]struct{ text, value, want string }{
		"quotes and comments stay":                 {"a:   'x'  # c\n", "a: z", "a:   'z'  # c\n"},
		"a comment that touched a quote stays one": {"a: 'x'# c\n", "a: 1", "a: 1 # c\n"},
		"new keys follow the indentation":          {"m:\n    l:\n      - 1\n", "{m: {l: [1], z: {q: [2]}}}", "m:\n    l:\n      - 1\n    z:\n        q:\n          - 2\n"},
		"a name comes first":                       {"a: 1\n", "{a: 1, b: {image: i, name: m}}", "a: 1\nb:\n  name: m\n  image: i\n"},
		"lookalikes are quoted":                    {"a: 1\n", `{a: 1, b: ["on", "12:30", "1_000", "=", 512Mi]}`, "a: 1\nb:\n- \"on\"\n- \"12:30\"\n- \"1_000\"\n- \"=\"\n- 512Mi\n"},
		"the next key is pulled up":                {"- a: 1\n  # b\n  b: 2\n", "[{b: 2}]", "  # b\n- b: 2\n"},
		"the last entry leaves a map":              {"m: # c\n  a: 1\n", "m: {}", "m: {} # c\n"},
		"comments move with their elements":        {"l:\n# a\n- a\n# b\n- b\n", "l: [c, b, a]", "l:\n- c\n# b\n- b\n# a\n- a\n"},
		"an alias keeps the old value":             {"a: &x 1\nb: *x\n", "{a: 2, b: 1}", "a: &x 2\nb: 1\n"},
		"an alias that should follow stays":        {"a: &x 1\nb: *x\n", "{a: 2, b: 2}", "a: &x 2\nb: *x\n"},
		"an inherited key is overridden":           {"a: &x {k: 1}\nb:\n  <<: *x\n", "{a: {k: 1}, b: {k: 2}}", "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n"},
		"a flow map is spliced":                    {"m: { a: 1, b: 2 }\n", "m: {b: 2, c: 3}", "m: { b: 2, c: 3 }\n"},
		"a block keeps its indentation":            {"t: | # c\n     a\n     b\n", `t: "a\nc\n"`, "t: | # c\n     a\n     c\n"},
		"a block swallows no comment":              {"t: x\n    # c\n", `t: "a\nb\n"`, "t: \"a\\nb\\n\"\n    # c\n"},
		"a block that ended the text is kept":      {"t: |\n  a", `{t: a, u: 1}`, "t: |-\n  a\nu: 1\n"},
		"no last line break is added":              {"a: 1", "a: 2", "a: 2"},
		"JSON is indented as it was":               {"{\n\t\"a\": 1\n}\n", "{a: 1, b: [x]}", "{\n\t\"a\": 1,\n\t\"b\": [\n\t\t\"x\"\n\t]\n}\n"},
	}
	for name, test := range tests {
		got, inPlace := parse(t, test.text).Rewrite(treetest.Value(t, test.value))
		assert.Equal(t, test.want, got, name)
		assert.True(t, inPlace, name)
	}
}

func FuzzRewrite(f *testing.F) {
	for i, text := range samples(f) {
		f.Add(text, uint64(i))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		docs, err := manifest.Documents(manifest.File{Text: text})
		if err != nil || len(docs) == 0 || tree.IsScalar(docs[0].Value) || !tree.Fits(docs[0].Value, 1<<16, 100) {
			return
		}
		r := treetest.New(seed)
		want := r.Edit(r.Edit(docs[0].Value))
		got, _ := docs[0].Rewrite(want)
		require.Equal(t, want, parse(t, got).Value, "%q\nbecame\n%q", text, got)
	})
}
