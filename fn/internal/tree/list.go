package tree

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/kube"
)

// MapList returns the list with each element changed, or the list itself if none is.
func MapList(list []any, change func(any) any) []any {
	changed := list
	for i, element := range list {
		v := change(element)
		if Same(v, element) {
			continue
		}
		if Same(changed, list) {
			changed = slices.Clone(list)
		}
		changed[i] = v
	}
	return changed
}

// Counterparts matches each element of a new version of a list of type t with
// the old one that has its key, or else with the one that stood in its place.
func Counterparts(before, after []any, t *kube.Type) Alignment {
	return Align(before, after, Identify(t, before, after)).Pair(len(before))
}

// Walk calls visit for v and for each value within it, in no fixed order.
func Walk(v any, visit func(any)) {
	visit(v)
	for _, element := range At[[]any](v) {
		Walk(element, visit)
	}
	for _, field := range At[Map](v) {
		Walk(field, visit)
	}
}
