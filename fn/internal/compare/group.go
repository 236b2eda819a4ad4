package compare

import (
	"cmp"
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
	for _, alike := range byFieldAndObjects(r.Entries) {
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

// union joins the clusters of entries that have the same objects.
func union(alike []Entry) []Place {
	places := make([]Place, len(alike[0].Places))
	for i := range places {
		var clusters []string
		for _, e := range alike {
			clusters = append(clusters, e.Places[i].Clusters...)
		}
		slices.Sort(clusters)
		places[i] = Place{alike[0].Places[i].Objects, slices.Compact(clusters)}
	}
	return places
}
