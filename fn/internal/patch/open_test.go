package patch_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/patch"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

var documents = []string{
	"# top\nz: 1 # one\n\n# above\nb: 'x'\nc: \"y\"\nm:\n    # in\n    k: on\n    'q': 1.10\n    e:\n    t: 12:30\n# last\nw: ~\n# end\n",
	"l:\n  # first\n  - a # 1\n  - 'b' # 2\n  - a # 3\n  - a # 4\n  # fifth\n  - 1\nn:\n- name: a # A\n  v: 1\n# B\n- name: b\n  v: '2'\n- v: 3\n  # c\n  name: c\n",
	"a: |\n  text\n  more\n# c\nb: >-\n  folded\nc: two\n  lines\nd: |+\n  kept\n\ne: 1\nf: !Ref x\ng: !If\n  - 1\n  - 2\n",
	"a: {x: 1, y: 'b', z: }\r\nl: [a, b, # c\r\n  c]\r\nz: 1",
	"a: &a\n  k: 1\nb: *a\nc:\n  <<: *a\n  d: 2\n",
	"{\n  \"z\": 1.0,\n  \"l\": [1, 2, 3],\n  \"m\": {\n    \"a\": \"x\",\n    \"b\": [\n      {\"name\": \"a\"},\n      {\"name\": \"b\"}\n    ]\n  }\n}\n",
	`{"z":1,"l":["a"],"m":{"a":"x","b":null},"s":"{\"k\":1}"}`,
	`{"z": 1, "l": [1,2, 3], "m": {"a":"x","b":2}}`,
	"- - a\n  - b\n- k: 1\n  j: 2\n- c\n" + strings.Repeat("- x\n", 32),
}

// randomOperation returns an operation on some place of the document in a text.
func randomOperation(t *testing.T, r *rand.Rand, text string) (op patch.Operation, value any) {
	doc, fault := manifest.ReadEmbedded(text)
	require.Nil(t, fault)
	op.Op = []string{"replace", "replace", "replace", "add", "add", "add", "remove", "remove", "test", "copy", "substitute"}[r.IntN(11)]
	op.Path, op.From = tree.Path{"data", "f"}, tree.Path{"data", "f", "z"}
	v := manifest.Plain(doc.Value)
	for len(op.Path) == 2 || !tree.IsScalar(v) && r.IntN(5) > 0 {
		m, list, token := tree.At[tree.Map](v), tree.At[[]any](v), "-"
		switch {
		case len(m)+len(list) == 0, op.Op == "add" && r.IntN(2) == 0:
			if m != nil {
				token = []string{"name", "q", "k", "on", "new", "b", "y2"}[r.IntN(7)]
			}
			v = nil
		case m != nil:
			token = tree.Keys(m)[r.IntN(len(m))]
			v = m[token]
		default:
			i := r.IntN(len(list))
			token, v = strconv.Itoa(i), list[i]
			if name := tree.At[string](v, "name"); name != "" && r.IntN(2) == 0 {
				token = "[name=" + name + "]"
			}
		}
		op.Path = append(op.Path, token)
	}
	values := []any{"a", "b", "x", "true", "12:30", "a, b", "", "two\nlines\n", int64(1), 1.5, nil, true, []any{"a"}, tree.Map{}, tree.Map{"name": "b", "k": []any{int64(1)}}}
	value = values[r.IntN(len(values))]
	if op.Op == "test" {
		value = v
	}
	op.Substitution = &patch.Substitution{Pattern: regexp.MustCompile("[abx]")}
	op.Substitution.AddText(tree.Text(value))
	if op.Op != "copy" {
		op.From = nil
	}
	op.Value, op.IfAbsent = func(*kube.Type, any) any { return value }, op.Op == "add" && r.IntN(6) == 0
	return op, value
}

func TestBatchWritesWhatSingleEditsWrite(t *testing.T) {
	secret, _ := kube.ForKind("v1", "Secret")
	encoded := func(text string) tree.Map {
		return tree.Map{"data": tree.Map{"f": base64.StdEncoding.EncodeToString([]byte(text))}}
	}
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 0))
		text := documents[r.IntN(len(documents))]
		batch, story := patch.Patcher{Value: encoded(text), Type: secret}, text
		for range 2 + r.IntN(8) {
			op, value := randomOperation(t, r, text)
			single := patch.Patcher{Value: tree.Map{"data": tree.Map{"f": text}}}
			if single.Edit(op) != nil {
				continue
			}
			text = tree.At[string](single.Value, "data", "f")
			story += fmt.Sprintf("\n%s %s %s", op.Op, op.Path, tree.JSON(value))
			require.Nil(t, batch.Batch(op), story)
		}
		require.Nil(t, batch.Close(), story)
		got, err := base64.StdEncoding.DecodeString(tree.At[string](batch.Value, "data", "f"))
		require.NoError(t, err)
		if string(got) != text {
			t.Errorf("seed %d: %q\nwant %q\ngot  %q", seed, story, text, got)
		}
	}
}
