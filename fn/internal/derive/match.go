package derive

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// pair is an old object and what became of it: nothing, if now is zero.
type pair struct{ old, now object }

// moves reports whether the object goes to another namespace.
func (p pair) moves() bool { return p.now.value != nil && p.now.ref.Namespace != p.old.ref.Namespace }

func groupBy(objects []object, key func(report.Ref) report.Ref) map[report.Ref][]object {
	groups := map[report.Ref][]object{}
	for _, o := range objects {
		groups[key(o.ref)] = append(groups[key(o.ref)], o)
	}
	return groups
}

// anywhere is an object's identity without its namespace.
func anywhere(ref report.Ref) report.Ref {
	ref.Namespace = ""
	return ref.Identity()
}

// match pairs objects by identity, and then one that has only changed its namespace.
// added are the objects of NEW that are in no pair.
func match(old, now []object) (pairs []pair, added []object, results report.Results) {
	oldByID, nowByID := groupBy(old, report.Ref.Identity), groupBy(now, report.Ref.Identity)
	onlyIn := func(objects []object, other map[report.Ref][]object) []object {
		return slices.DeleteFunc(slices.Clone(objects), func(o object) bool { return other[o.ref.Identity()] != nil })
	}
	added = onlyIn(now, oldByID)
	left, arrived := groupBy(onlyIn(old, nowByID), anywhere), groupBy(added, anywhere)
	moved := func(o object) bool { return len(left[anywhere(o.ref)]) == 1 && len(arrived[anywhere(o.ref)]) == 1 }
	deleted := map[report.Ref]bool{}
	for _, o := range old {
		before, after := oldByID[o.ref.Identity()], nowByID[o.ref.Identity()]
		switch {
		case after == nil && moved(o):
			pairs = append(pairs, pair{o, arrived[anywhere(o.ref)][0]})
		case after == nil && !deleted[o.ref.Identity()]:
			pairs, deleted[o.ref.Identity()] = append(pairs, pair{old: o}), true
		case len(before) == 1 && len(after) == 1:
			pairs = append(pairs, pair{o, after[0]})
		case after != nil && !slices.EqualFunc(before, after, func(a, b object) bool { return tree.Equal(a.value, b.value) }):
			results = append(results, o.errorf("one side has this object more than once, so no target can tell which has changed"))
		}
	}
	added = slices.DeleteFunc(added, moved)
	for _, o := range added {
		if len(nowByID[o.ref.Identity()]) > 1 {
			results = append(results, o.errorf("NEW adds this object more than once"))
		}
	}
	return pairs, added, results
}
