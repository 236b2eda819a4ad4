//go:build e2e

package e2e

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// entry is a value in a map or a list, anywhere in an object.
type entry struct {
	path   tree.Path
	value  any
	inList bool
}

// entriesOf lists what may be edited under a value: all but apiVersion, kind and status.
func entriesOf(v any, path tree.Path) (entries []entry) {
	add := func(token string, child any, inList bool) {
		e := entry{path.Child(token), child, inList}
		entries = append(append(entries, e), entriesOf(child, e.path)...)
	}
	switch v := v.(type) {
	case tree.Map:
		for _, key := range tree.Keys(v) {
			if len(path) > 0 || !slices.Contains([]string{"apiVersion", "kind", "status"}, key) {
				add(key, v[key], false)
			}
		}
	case []any:
		for i, element := range v {
			add(strconv.Itoa(i), element, true)
		}
	}
	return entries
}

// edit is one mistake, as a JSON patch operation.
type edit struct {
	// name is the sort of mistake, and path is the entry that it is made in.
	name      string
	path      tree.Path
	operation tree.Map
}

// detail is the new key or value.
func (e edit) detail() string {
	switch e.operation["op"] {
	case "move":
		moved := tree.At[string](e.operation, "path")
		return moved[strings.LastIndex(moved, "/")+1:]
	case "replace":
		return tree.JSON(e.operation["value"])
	}
	return ""
}

// randomEdit picks an entry, and one of the mistakes that can be made in it.
func randomEdit(r *rand.Rand, entries []entry) edit {
	e := pick(r, entries...)
	pointer := e.path.String()
	replace := func(name string, v any) edit {
		return edit{name, e.path, tree.Map{"op": "replace", "path": pointer, "value": v}}
	}
	edits := []edit{
		{"remove", e.path, tree.Map{"op": "remove", "path": pointer}},
		replace("type", wrongType(r, e.value)),
	}
	if e.inList {
		edits = append(edits, edit{"repeat", e.path, tree.Map{"op": "add", "path": pointer, "value": e.value}})
	} else {
		last := len(e.path) - 1
		to := e.path[:last].Child(pick(r, misspell(r, e.path[last]), misspell(r, e.path[last]), wrongCase(r, e.path[last])))
		edits = append(edits, edit{"misspell key", e.path, tree.Map{"op": "move", "from": pointer, "path": to.String()}})
	}
	switch v := e.value.(type) {
	case string:
		edits = append(edits,
			replace("misspell", misspell(r, v)), replace("case", wrongCase(r, v)), replace("empty", ""),
			replace("name", pick(r, "Bad_Name", "two words", v+"-", "-"+v, v+".x", strings.Repeat("a", 64), strings.Repeat("a", 254))))
	case int64, float64:
		for range 2 {
			edits = append(edits, replace("range", pick[int64](r, -1, 0, 101, 70000, 1<<31)))
		}
	}
	return pick(r, edits...)
}

func pick[T any](r *rand.Rand, choices ...T) T {
	return choices[r.IntN(len(choices))]
}

// wrongType gives a value of another type.
func wrongType(r *rand.Rand, v any) any {
	switch v.(type) {
	case string:
		return pick[any](r, int64(7), true, []any{v}, tree.Map{"name": v})
	case tree.Map:
		return pick[any](r, "text", []any{v})
	case []any:
		return pick[any](r, "text", tree.Map{"name": "text"})
	case bool:
		return pick[any](r, tree.JSON(v), int64(1))
	}
	return pick[any](r, tree.JSON(v), "text", 1.5, true)
}

// misspell drops or doubles a letter, or swaps it with the next.
func misspell(r *rand.Rand, word string) string {
	letters := []rune(word)
	if len(letters) < 2 {
		return word + "x"
	}
	i := r.IntN(len(letters) - 1)
	switch r.IntN(3) {
	case 0:
		letters = slices.Delete(letters, i+1, i+2)
	case 1:
		letters = slices.Insert(letters, i, letters[i])
	default:
		letters[i], letters[i+1] = letters[i+1], letters[i]
	}
	return string(letters)
}

// wrongCase lowers a word that has capitals, and gives capitals to one that has none.
func wrongCase(r *rand.Rand, word string) string {
	if word != strings.ToLower(word) || word == "" {
		return strings.ToLower(word)
	}
	letters := []rune(word)
	return pick(r, strings.ToUpper(word), strings.ToUpper(string(letters[:1]))+string(letters[1:]))
}
