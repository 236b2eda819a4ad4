package reference

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Selects reports whether a label selector chooses some labels. A value that holds
// a variable, on either side, is taken to be one that lets it.
func Selects(selector, labels tree.Map) bool {
	return selects(tree.At[tree.Map](selector, "matchLabels"), tree.At[[]any](selector, "matchExpressions"), labels)
}

func selects(matchLabels tree.Map, expressions []any, labels tree.Map) bool {
	for label, want := range matchLabels {
		got, has := labels[label]
		if !mayEqual(got, want) || !has && !tree.HoldsVariable(want) {
			return false
		}
	}
	return !slices.ContainsFunc(expressions, func(e any) bool { return !satisfies(labels, e) })
}

// mayEqual reads null as the empty string, as the API server does.
func mayEqual(a, b any) bool {
	return tree.Equal(a, b) || a == nil && b == "" || a == "" && b == nil || tree.HoldsVariable(a) || tree.HoldsVariable(b)
}

func satisfies(labels tree.Map, expression any) bool {
	v, has := labels[tree.At[string](expression, "key")]
	values := tree.At[[]any](expression, "values")
	switch tree.Get(expression, "operator") {
	case "In":
		return has && slices.ContainsFunc(values, func(want any) bool { return mayEqual(v, want) })
	case "NotIn":
		return !has || !slices.ContainsFunc(values, func(want any) bool { return tree.Equal(v, want) })
	case "Exists":
		return has
	case "DoesNotExist":
		return !has
	}
	return true
}
