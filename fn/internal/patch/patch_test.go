package patch_test

import (
	"fmt"
	"strconv"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/patch"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
)

// plainValue has no nulls, which evanphx confuses with missing keys, and no
// keys or strings that our additions to the RFC would give a meaning.
func plainValue(r treetest.Random, depth int) any {
	switch n := r.IntN(3); {
	case depth == 0:
		return int64(n)
	case n == 0:
		list := make([]any, treetest.Pick(r, 0, 1, 3, 40))
		for i := range list {
			list[i] = plainValue(r, min(depth-1, 1))
		}
		return list
	}
	m := tree.Map{}
	for i := range treetest.Pick(r, 0, 2, 3, 40) {
		m[fmt.Sprint("k/", i)] = plainValue(r, min(depth-1, 40/(i+1)/20))
	}
	return m
}

// somePath mostly leads to a value, and sometimes just past one.
func somePath(r treetest.Random, v any) (path tree.Path) {
	for len(path) == 0 || r.IntN(3) > 0 {
		switch parent := v.(type) {
		case tree.Map:
			path = append(path, fmt.Sprint("k/", r.IntN(len(parent)+1)))
		case []any:
			path = append(path, strconv.Itoa(r.IntN(len(parent)+1)))
		default:
			return path
		}
		v, _ = path[len(path)-1:].Lookup(v)
	}
	return path
}

func TestRFC6902AgreesWithEvanphx(t *testing.T) {
	r, applied := treetest.New(5), 0
	for range 600 {
		doc := tree.Map{"k/0": plainValue(r, 3), "k/1": plainValue(r, 3)}
		original := tree.JSON(doc)
		ours, theirs := patch.Patcher{Value: doc}, []byte(original)
		for range 12 {
			value := plainValue(r, 1)
			op := patch.Operation{
				Op:   treetest.Pick(r, "add", "add", "remove", "replace", "move", "copy", "test"),
				Path: somePath(r, ours.Value), From: somePath(r, ours.Value), Value: func(*kube.Type, any) any { return value },
			}
			if current, found := op.Path.Lookup(ours.Value); op.Op == "test" && found && r.IntN(4) > 0 {
				value = current
			}
			if op.Op == "move" && len(op.From) < len(op.Path) && op.Path[:len(op.From)].String() == op.From.String() {
				continue // the RFC forbids it, and evanphx does not check
			}
			text := tree.JSON([]any{tree.Map{"op": op.Op, "path": op.Path.String(), "from": op.From.String(), "value": value}})
			decoded, err := jsonpatch.DecodePatch([]byte(text))
			require.NoError(t, err)
			theirs, err = decoded.Apply(theirs)
			fault := ours.Apply(op)
			require.Equal(t, err != nil, fault != nil, "%s: %v, %v", text, err, fault)
			if err != nil {
				break
			}
			require.JSONEq(t, string(theirs), tree.JSON(ours.Value), text)
			applied++
		}
		require.Equal(t, original, tree.JSON(doc), "the document was changed in place")
	}
	require.Greater(t, applied, 500)
}

func TestTheIndexOfALongListAgreesWithASearch(t *testing.T) {
	r := treetest.New(6)
	name := func() string { return strconv.Itoa(r.IntN(150)) }
	for range 10 {
		var list []any
		for i := range 100 {
			list = append(list, tree.Map{"name": strconv.Itoa(i)})
		}
		indexed, searched := patch.Patcher{Value: list}, patch.Patcher{Value: list}
		for range 3000 {
			at, other := "[name="+name()+"]", name()
			element := func(*kube.Type, any) any { return tree.Map{"name": other} }
			op := treetest.Pick(r,
				patch.Operation{Op: "add", Path: tree.Path{at}, Value: element},
				patch.Operation{Op: "add", Path: tree.Path{"-"}, Value: element, IfAbsent: true},
				patch.Operation{Op: "remove", Path: tree.Path{treetest.Pick(r, at, other)}},
				patch.Operation{Op: "move", From: tree.Path{at}, Path: tree.Path{"0"}},
				patch.Operation{Op: "replace", Path: tree.Path{at, "name"}, Value: func(*kube.Type, any) any { return other }},
			)
			searched.Share()
			require.Equal(t, searched.Apply(op), indexed.Apply(op))
			require.True(t, tree.Equal(searched.Value, indexed.Value))
		}
	}
}
