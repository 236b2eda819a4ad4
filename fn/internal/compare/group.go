package compare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/report"
)

// mostValues is the most values of one field that are told one by one.
const mostValues = 4

// Group is the changes that reach the same places.
type Group struct {
	Places    []Place
	Immutable bool
	// Items each hold one entry, or the many values that one field gets across the clusters, the most common first.
	Items [][]Entry
}

// Groups arranges the entries for a reader: changes to immutable fields first, then those that reach the most clusters.
func (r Report) Groups() (groups []Group) {
	index := map[digest]int{}
	add := func(places []Place, item []Entry) {
		key := digestOf(places, item[0].Immutable)
		i, seen := index[key]
		if !seen {
			i, index[key] = len(groups), len(groups)
			groups = append(groups, Group{Places: places, Immutable: item[0].Immutable})
		}
		groups[i].Items = append(groups[i].Items, item)
	}
	for _, alike := range foldSubsets(byFieldAndObjects(r.Entries)) {
		if len(alike) > mostValues {
			add(union(alike), alike)
			continue
		}
		for _, e := range alike {
			add(e.Places, []Entry{e})
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int {
		return cmp.Or(a.rank()-b.rank(), slices.CompareFunc(a.Places, b.Places, comparePlaces))
	})
	return groups
}

func (g Group) rank() int {
	if g.Immutable {
		return 0
	}
	return 1
}

func byFieldAndObjects(entries []Entry) (sets [][]Entry) {
	index := map[digest]int{}
	for _, e := range entries {
		var objects [][]report.Ref
		for _, place := range e.Places {
			objects = append(objects, place.Objects)
		}
		key := digestOf(e.field(), objects)
		i, seen := index[key]
		if !seen {
			i, index[key] = len(sets), len(sets)
			sets = append(sets, nil)
		}
		sets[i] = append(sets[i], e)
	}
	return sets
}

// foldSubsets joins to a field's many values those of clusters that lack some of the objects.
func foldSubsets(sets [][]Entry) [][]Entry {
	for i := range sets {
		if len(sets[i]) <= mostValues {
			continue
		}
		field, objects := sets[i][0].field(), sets[i][0].objects()
		isOutside := func(ref report.Ref) bool { return !slices.Contains(objects, ref) }
		for j, other := range sets {
			if j != i && other != nil && other[0].field() == field && !slices.ContainsFunc(other[0].objects(), isOutside) {
				sets[i], sets[j] = append(sets[i], other...), nil
			}
		}
		slices.SortStableFunc(sets[i], func(a, b Entry) int { return comparePlaces(a.Places[0], b.Places[0]) })
	}
	return slices.DeleteFunc(sets, func(set []Entry) bool { return set == nil })
}

func (e Entry) objects() (refs []report.Ref) {
	for _, place := range e.Places {
		refs = append(refs, place.Objects...)
	}
	return refs
}

// union returns the places that any of the entries reaches.
func union(alike []Entry) []Place {
	clustersOf := map[report.Ref][][]string{}
	for _, e := range alike {
		for _, place := range e.Places {
			for _, ref := range place.Objects {
				clustersOf[ref] = append(clustersOf[ref], place.Clusters)
			}
		}
	}
	return placesOf(maps.Keys(clustersOf), func(ref report.Ref) []string {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(clustersOf[ref]...))))
	})
}
