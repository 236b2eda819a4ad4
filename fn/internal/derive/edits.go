package derive

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/check"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// merge returns an old value with the changes that people made to the live one.
func merge(old, live any, own owners, t *kube.Type) any {
	if own.isAtomic() && own.isControlled() {
		return old
	}
	switch before := old.(type) {
	case tree.Map:
		if after, ok := live.(tree.Map); ok {
			return mergeMap(before, after, own, t)
		}
	case []any:
		if after, ok := live.([]any); ok {
			return mergeList(before, after, own, t)
		}
	}
	defaulted := old == "" && !own.has(person)
	if defaulted || own.isControlled() || meansTheSame(old, live, t) {
		return old
	}
	return live
}

func meansTheSame(a, b any, t *kube.Type) bool {
	x, xOK := check.QuantityOf(a)
	y, yOK := check.QuantityOf(b)
	return tree.Equal(a, b) || t.Is(kube.Quantity) && xOK && yOK && x.Cmp(y) == 0
}

func mergeMap(old, live tree.Map, own owners, t *kube.Type) tree.Map {
	result := tree.Clone(old)
	for key, before := range old {
		if before == nil || isBookkeeping(key) {
			continue
		}
		if live[key] != nil {
			result[key] = merge(before, live[key], own.field(key), t.Child(key, before))
		} else if !serverDrops(t, key, before) && !own.field(key).isControlled() {
			delete(result, key)
		}
	}
	for key, after := range live {
		if old[key] != nil || isBookkeeping(key) || isDefault(t, key, live) {
			continue
		}
		v, byHand := newValue(after, own.field(key), t.Child(key, after))
		// The server prints some empty structs, such as resources, that nobody wrote.
		isFiller := t.IsKnown() && isEmptyMap(v) && serverDrops(t, key, v)
		if byHand && !isFiller {
			result[key] = v
		}
	}
	return result
}

// newValue returns the part that people wrote of a value that OLD lacks, and whether there is one.
func newValue(live any, own owners, t *kube.Type) (any, bool) {
	if live == nil || !own.has(person) {
		return nil, false
	}
	switch v := live.(type) {
	case tree.Map:
		m := mergeMap(nil, v, own, t)
		if t.Named("Container") && m["imagePullPolicy"] == defaultPullPolicy(tree.At[string](m, "image")) {
			delete(m, "imagePullPolicy")
		}
		return m, len(m) > 0 || len(v) == 0
	case []any:
		list := mergeList(nil, v, own, t)
		return list, len(list) > 0 || len(v) == 0
	}
	return live, true
}

// mergeList gives the elements in their live order.
func mergeList(old, live []any, own owners, t *kube.Type) []any {
	if own.isAtomic() && len(old) > 0 && !slices.ContainsFunc(slices.Concat(old, live), func(v any) bool { return !tree.IsScalar(v) }) {
		return live // a list such as args is one value
	}
	result := []any{}
	for j, i := range counterparts(old, live, t) {
		element := own.element(live[j])
		if i >= 0 {
			result = append(result, merge(old[i], live[j], element, t.Element()))
		} else if element.added(person) {
			v, _ := newValue(live[j], element, t.Element())
			result = append(result, v)
		}
	}
	return result
}

// counterparts finds the old element of each live one: by its key, or else by
// its content less the defaults, or else by its place.
func counterparts(old, live []any, t *kube.Type) tree.Alignment {
	if fields := tree.Identify(t, old, live); fields != nil {
		return tree.Align(old, live, fields)
	}
	from, used := make(tree.Alignment, len(live)), make([]bool, len(old))
	for j := range live {
		from[j] = -1
		for i := range old {
			if !used[i] && tree.Equal(old[i], merge(old[i], live[j], nil, t.Element())) {
				from[j], used[i] = i, true
				break
			}
		}
	}
	return from.Pair(len(old))
}

func isEmptyMap(v any) bool {
	m, ok := v.(tree.Map)
	return ok && len(m) == 0
}
