package releasefile

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// withSpec returns a Release that has also the spec of another, whose mutations
// are its last n.
func withSpec(release, spec tree.Map, n int) (tree.Map, *report.Fault) {
	own, mutations := tree.At[tree.Map](release, "spec"), slices.Clone(tree.At[[]any](release, "mutations"))
	var forAll, forAdded []any
	for _, id := range asList(spec["allow"]) {
		switch {
		case holds(asList(own["allow"]), id):
		case n == len(mutations), id == string(report.RepeatedKey): // that one is about the input
			forAll = append(forAll, id)
		default:
			forAdded = append(forAdded, id)
		}
	}
	if forAdded != nil {
		for i := len(mutations) - n; i < len(mutations); i++ {
			mutations[i] = allowing(tree.At[tree.Map](mutations[i]), forAdded)
		}
		release = tree.With(release, mutations, "mutations")
	}
	united, fault := unite(allowing(own, forAll), tree.Without(spec, "allow"))
	if fault != nil {
		return nil, fault.Under("spec")
	}
	if len(tree.At[tree.Map](united)) == 0 {
		return release, nil
	}
	return tree.With(release, united, "spec"), nil
}

// allowing returns a mutation or spec that allows some more ids.
func allowing(m tree.Map, ids []any) tree.Map {
	for _, id := range ids {
		allowed := asList(m["allow"])
		if !holds(allowed, id) {
			m = tree.With(m, append(slices.Clip(allowed), id), "allow")
		}
	}
	return m
}

// asList reads a field that takes a list or one value.
func asList(v any) []any {
	list, isList := v.([]any)
	if isList || v == nil {
		return list
	}
	return []any{v}
}

func holds(list []any, v any) bool {
	return slices.ContainsFunc(list, func(element any) bool { return tree.Equal(element, v) })
}

// unite merges two values, and fails where they disagree.
func unite(own, given any) (any, *report.Fault) {
	ownMap, givenMap := tree.At[tree.Map](own), tree.At[tree.Map](given)
	ownList, givenList := tree.At[[]any](own), tree.At[[]any](given)
	switch {
	case given == nil, tree.Equal(own, given):
		return own, nil
	case own == nil:
		return given, nil
	case ownList != nil && givenList != nil:
		return uniteLists(ownList, givenList)
	case givenMap == nil || tree.IsScalar(own) || ownList != nil:
		return nil, disagreement(own, given)
	}
	united := tree.Clone(ownMap)
	for _, key := range tree.Keys(givenMap) {
		v, fault := unite(ownMap[key], givenMap[key])
		if fault != nil {
			return nil, fault.Under(key)
		}
		united[key] = v
	}
	return united, nil
}

func uniteLists(own, given []any) (any, *report.Fault) {
	united := slices.Clone(own)
	for _, element := range given {
		if holds(own, element) {
			continue
		}
		i := slices.IndexFunc(own, func(other any) bool { return sameSubject(other, element) })
		if i >= 0 {
			return nil, disagreement(own[i], element)
		}
		united = append(united, element)
	}
	return united, nil
}

// sameSubject reports whether two elements of a spec's list are merge keys for
// one list, or gates of one name.
func sameSubject(a, b any) bool {
	same := func(key string) bool { return tree.Equal(tree.Get(a, key), tree.Get(b, key)) }
	if tree.Get(a, "keys") != nil {
		return same("group") && same("kind") && same("path")
	}
	return tree.Get(a, "name") != nil && same("name") && same("kind") && same("path")
}

func disagreement(own, given any) *report.Fault {
	return report.Faultf("%v conflicts with the Release's own %v", report.Value{V: given}, report.Value{V: own})
}
