package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/compare"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// How much of a group is spelled out. JSON has the rest.
const (
	mostObjects     = 4
	mostExceptions  = 8
	mostExamples    = 3
	mostSharedValue = 10 // examples, while each holds for several clusters
	mostObjectLines = 40
)

func names(list []string) string { return report.Line(report.List(list)) }

// objectsOf names the objects. Many are counted by kind.
func objectsOf(place compare.Place) string {
	var refs, kinds []string
	ofKind := map[string]int{}
	for _, ref := range place.Objects {
		refs = append(refs, ref.String())
		if ofKind[ref.Kind] == 0 {
			kinds = append(kinds, ref.Kind)
		}
		ofKind[ref.Kind]++
	}
	if len(refs) <= mostObjects {
		return names(refs)
	}
	if len(kinds) == 1 {
		return report.Line(fmt.Sprintf("%d %s objects", len(refs), kinds[0]))
	}
	slices.SortStableFunc(kinds, func(a, b string) int { return ofKind[b] - ofKind[a] })
	var parts []string
	for _, kind := range kinds[:min(len(kinds), mostObjects)] {
		parts = append(parts, fmt.Sprint(ofKind[kind], " ", kind))
	}
	if len(kinds) > mostObjects {
		parts = append(parts, "…")
	}
	return report.Line(fmt.Sprintf("%d objects (%s)", len(refs), strings.Join(parts, ", ")))
}

// clustersOf is the end of a sentence that begins with the objects.
func (d Against) clustersOf(place compare.Place) string {
	n, missing := len(place.Clusters), len(d.Compared)-len(place.Clusters)
	switch {
	case !d.Fleet:
		return ""
	case n == 1:
		return " in " + names(place.Clusters)
	case missing == 0 && n <= mostObjects:
		return fmt.Sprintf(" in all %d clusters: %s", n, names(place.Clusters))
	case missing == 0:
		return fmt.Sprintf(" in all %d clusters", n)
	case missing <= mostExceptions && n > mostExceptions:
		others := slices.DeleteFunc(slices.Clone(d.Compared), func(name string) bool { return slices.Contains(place.Clusters, name) })
		return fmt.Sprintf(" in %d clusters, all but %s", n, names(others))
	}
	return fmt.Sprintf(" in %d clusters: %s", n, names(place.Clusters))
}

func groupLines(g compare.Group) (lines []line) {
	for _, item := range g.Items {
		if len(item) == 1 {
			lines = append(lines, entryLines(item[0])...)
		} else {
			lines = append(lines, exampleLines(item)...)
		}
	}
	return lines
}

func entryLines(e compare.Entry) []line {
	whole := len(e.Path) == 0
	lines := linesOf(mutation.Effect{Deleted: whole && e.Op == tree.Removed, Changes: []mutation.Change{e.Change.Change}})
	if whole && len(lines) > mostObjectLines+2 {
		lines = append(lines[:mostObjectLines+1], below(" ", "… "+count(len(lines)-mostObjectLines-1, "more line")))
	}
	for _, place := range e.Places {
		if (whole || e.Immutable) && len(place.Objects) > mostObjects {
			for _, ref := range place.Objects {
				lines = append(lines, below(" ", ref.String()))
			}
		}
	}
	return lines
}

// exampleLines shows a few of the values that one field gets across the clusters.
func exampleLines(item []compare.Entry) []line {
	head := entryLines(item[0])[0]
	lines := []line{{mark: head.mark, path: head.path, text: fmt.Sprintf("%d values, by cluster", len(item))}}
	shown := 0
	for _, e := range item {
		clusters := e.Places[0].Clusters
		enough := shown >= mostExamples && (len(clusters) == 1 || shown >= mostSharedValue)
		if enough || len(lines) > mostObjectLines/2 {
			break
		}
		example := entryLines(e)
		lines = append(lines, below(" ", names(clusters)+example[0].values(false)))
		lines = append(lines, example[1:]...)
		shown++
	}
	if shown < len(item) {
		lines = append(lines, below(" ", fmt.Sprintf("… and %d more (-o json has all)", len(item)-shown)))
	}
	return lines
}
