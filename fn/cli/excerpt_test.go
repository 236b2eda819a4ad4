package cli_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// After many mutations of one object, the next run on an excerpt of it, unless a condition reads the object.
func TestMutationsOfAnExcerptEqualThoseOfTheWhole(t *testing.T) {
	var entries strings.Builder
	for i := range 100 {
		fmt.Fprintf(&entries, "k%d: old, ", i)
	}
	large := "{" + entries.String() + "}"
	input := "{apiVersion: a/v1, kind: A, metadata: {name: a, annotations: " + large + "}, spec: {x: " + large + ", z: {x: " + large + "}}}\n"
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		release := header + "mutations:\n"
		for range 250 {
			release += "- {allow: [lost-entry], target: {kind: A WHEN}, " + randomMutation(random) + "}\n"
		}
		fails := seed%4 == 0
		if fails {
			release += "- {type: jsonPatch, target: {kind: A WHEN}, patches: [{op: remove, path: /metadata/annotations/kk99}]}\n"
		}
		for _, command := range []string{"render", "diff"} {
			with := func(when string) outcome {
				return run(t, strings.ReplaceAll(release, " WHEN", when), command, "-r", "-", write(t, input))
			}
			excerpts, whole := with(""), with(", when: 'size(object) > 0'")
			require.Equal(t, fails, whole.code != 0, whole.stderr)
			require.Equal(t, whole.stdout, excerpts.stdout, "seed %d", seed)
			require.Equal(t, lastPart(whole.stderr), lastPart(excerpts.stderr), "seed %d", seed)
		}
	}
}

// lastPart leaves out the name of the input's file.
func lastPart(message string) string { return message[max(0, strings.Index(message, "mutations[")):] }

func randomMutation(random *rand.Rand) string {
	parent := [][]string{{"metadata", "annotations"}, {"spec", "x"}, {"spec", "z", "x"}}[random.IntN(3)]
	whole, key, value := "/"+strings.Join(parent, "/"), fmt.Sprint("k", 90+random.IntN(20)), []string{"old", "new", "other"}[random.IntN(3)]
	add := fmt.Sprintf("{op: add, path: %s/%s, value: %s}", whole, key, value)
	merge := func(value string) string {
		return "type: strategicMergePatch, inline: '{" + strings.Join(parent, ": {") + ": {" + key + ": " + value + strings.Repeat("}", len(parent)) + "}'"
	}
	patch := func(operations string) string { return "type: jsonPatch, patches: [" + operations + "]" }
	return []string{
		patch(add),
		patch(add + ", {op: add, path: /spec/z/n, value: " + value + "}"),
		patch(add + ", {op: add, path: " + whole + ", value: {}, ifAbsent: true}"),
		patch("{op: add, path: /spec, value: {}, ifAbsent: true}, " + add),
		patch("{op: remove, path: " + whole + "/" + key + ", optional: true}"),
		patch("{op: copy, from: " + whole + ", path: /spec/copy}"),
		patch("{op: remove, path: /spec/copy/" + key + ", optional: true}"),
		merge(value),
		merge("null"),
	}[random.IntN(9)]
}
