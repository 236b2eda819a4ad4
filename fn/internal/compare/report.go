package compare

import (
	"cmp"
	"iter"
	"maps"
	"math/big"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Report is a finished comparison. Its order does not depend on that of the clusters' runs.
type Report struct {
	// Compared are the clusters that are both stored and rendered, and Differing those of them that change.
	Compared, Differing, New, Gone []string
	Objects                        Counts
	Entries                        []Entry
}

// Entry is one distinct change.
type Entry struct {
	Change
	Places []Place
}

// Place says that each of these objects gets a change in each of these clusters.
type Place struct {
	Objects  []report.Ref
	Clusters []string
}

// IsEmpty reports whether what is stored is what would be rendered.
func (r Report) IsEmpty() bool { return len(r.Entries)+len(r.New)+len(r.Gone) == 0 }

// Report ends the comparison. Each of the expected clusters that was not added is gone.
func (c *Comparison) Report(expected []string) Report {
	sorted := func(names []string) []string { return slices.Sorted(slices.Values(names)) }
	r := Report{Compared: sorted(c.clusters), Differing: sorted(c.changed), New: sorted(c.news), Objects: c.counts}
	for _, name := range expected {
		if !slices.Contains(r.Compared, name) && !slices.Contains(r.New, name) {
			r.Gone = append(r.Gone, name)
		}
	}
	for _, g := range c.changes {
		r.Entries = append(r.Entries, Entry{g.Change, c.places(g)})
	}
	slices.SortFunc(r.Entries, func(a, b Entry) int {
		order := cmp.Or(cmp.Compare(a.field(), b.field()), slices.CompareFunc(a.Places, b.Places, comparePlaces))
		if order != 0 {
			return order
		}
		return cmp.Compare(tree.JSON([]any{a.Old, a.New, a.Next}), tree.JSON([]any{b.Old, b.New, b.Next}))
	})
	return r
}

// places returns where a change is made.
func (c *Comparison) places(g *gathered) (places []Place) {
	if len(g.clusters) == 1 {
		for set, clusters := range g.clusters {
			places = []Place{{slices.Compact(slices.Clone(c.objectSets[set])), c.names(clusters)}}
		}
		return places
	}
	clustersOf := map[report.Ref]*big.Int{}
	for set, clusters := range g.clusters {
		for _, ref := range c.objectSets[set] {
			clustersOf[ref] = new(big.Int).Or(cmp.Or(clustersOf[ref], clusters), clusters)
		}
	}
	return placesOf(maps.Keys(clustersOf), func(ref report.Ref) []string { return c.names(clustersOf[ref]) })
}

// placesOf puts together the objects that have the same clusters.
func placesOf(objects iter.Seq[report.Ref], clustersOf func(report.Ref) []string) (places []Place) {
	for _, ref := range slices.SortedFunc(objects, compareRefs) {
		clusters := clustersOf(ref)
		i := slices.IndexFunc(places, func(p Place) bool { return slices.Equal(p.Clusters, clusters) })
		if i < 0 {
			i, places = len(places), append(places, Place{Clusters: clusters})
		}
		places[i].Objects = append(places[i].Objects, ref)
	}
	slices.SortFunc(places, comparePlaces)
	return places
}

func (c *Comparison) names(clusters *big.Int) (names []string) {
	for i, name := range c.clusters {
		if clusters.Bit(i) == 1 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// comparePlaces puts the place with more clusters first.
func comparePlaces(a, b Place) int {
	return cmp.Or(len(b.Clusters)-len(a.Clusters), slices.Compare(a.Clusters, b.Clusters), slices.CompareFunc(a.Objects, b.Objects, compareRefs))
}

func compareRefs(a, b report.Ref) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.APIVersion, b.APIVersion))
}
