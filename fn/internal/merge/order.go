package merge

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// slot is an element of a merged list.
type slot struct {
	value  any // nil once it is deleted
	origin int // its index in the base, or -1
}

func valuesOf(slots []slot) []any {
	values := make([]any, len(slots))
	for i, s := range slots {
		values[i] = s.value
	}
	return values
}

// slotsOf returns the slots of a merged list whose elements are known by content.
func slotsOf(base, merged []any) []slot {
	present, slots := setOf(base), make([]slot, len(merged))
	for i, v := range merged {
		slots[i] = slot{v, -1}
		if present[contentID(v)] {
			slots[i].origin = i
		}
	}
	return slots
}

// interleave gives kubectl's order. The slots that the patch names come in its
// order, and the rest in theirs. One of the rest goes first only if the base had
// it before the next named one, so new elements come as early as they can.
func interleave(slots []slot, named []int) []slot {
	isNamed := make([]bool, len(slots))
	named = slices.DeleteFunc(named, func(i int) bool {
		repeated := isNamed[i]
		isNamed[i] = true
		return repeated || slots[i].value == nil
	})
	ordered := make([]slot, 0, len(slots))
	for i, s := range slots {
		if isNamed[i] || s.value == nil {
			continue
		}
		for len(named) > 0 && (s.origin < 0 || slots[named[0]].origin < s.origin) {
			ordered, named = append(ordered, slots[named[0]]), named[1:]
		}
		ordered = append(ordered, s)
	}
	for _, i := range named {
		ordered = append(ordered, slots[i])
	}
	return ordered
}

// arrange interleaves slots by a list of the elements to put in order.
func arrange(slots []slot, order []any, id func(any) string) []any {
	byID := map[string][]int{}
	for i, s := range slots {
		byID[id(s.value)] = append(byID[id(s.value)], i)
	}
	var named []int
	for _, element := range order {
		named = append(named, byID[id(element)]...)
	}
	return valuesOf(interleave(slots, named))
}

// reorder applies a $setElementOrder to a list of type t.
func reorder(list, order []any, t *kube.Type) ([]any, *report.Fault) {
	switch {
	case t != nil && t.Strategy == kube.Keyed:
		l := newKeyedList(list, t.Keys)
		return valuesOf(interleave(l.slots, l.named(order))), nil
	case slices.ContainsFunc(list, isMap):
		return nil, report.Faultf("this list has no merge key, so $setElementOrder cannot name its elements")
	}
	return arrange(slotsOf(list, list), order, contentID), nil
}

// reference matches $(NAME), and the $$ that escapes one.
var reference = lazyregexp.New(`\$\$|\$\(([^)]+)\)`)

// afterReferences moves each new env entry after those that its value uses,
// since Kubernetes expands only names that come earlier.
func afterReferences(env []slot, baseLength int) []slot {
	nameOf := func(s slot) string { return tree.At[string](s.value, "name") }
	later := map[string]int{}
	for _, s := range env {
		later[nameOf(s)]++
	}
	ordered, waiting := make([]slot, 0, len(env)), map[string][]slot{}
	var place func(s slot)
	place = func(s slot) {
		name := nameOf(s)
		if s.origin < 0 || s.origin >= baseLength {
			for _, match := range reference().FindAllStringSubmatch(tree.At[string](s.value, "value"), -1) {
				used := match[1]
				if used != name && later[used] > 0 {
					waiting[used] = append(waiting[used], s)
					return
				}
			}
		}
		ordered = append(ordered, s)
		later[name]--
		released := waiting[name]
		delete(waiting, name)
		for _, w := range released {
			place(w)
		}
	}
	for _, s := range env {
		place(s)
	}
	for _, name := range tree.Keys(waiting) { // entries that use each other
		ordered = append(ordered, waiting[name]...)
	}
	return ordered
}
