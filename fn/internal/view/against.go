package view

import (
	"fmt"
	"io"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/compare"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Against is how what would be rendered differs from what a folder holds.
type Against struct {
	compare.Report
	// Fleet is set if clusters are to be named.
	Fleet bool
}

// Write writes the diff as text, markdown or json.
func (d Against) Write(w io.Writer, format string, p Palette) { write(w, d, format, p) }

const immutableMark = "IMMUTABLE"

func (d Against) headline(groups []compare.Group) string {
	changes := 0
	for _, g := range groups {
		changes += len(g.Items)
	}
	switch {
	case d.IsEmpty() && d.Fleet:
		return "No changes in " + count(len(d.Compared), "cluster")
	case d.IsEmpty():
		return "No changes"
	case !d.Fleet:
		return count(changes, "change")
	case changes == 0:
		return "Only the set of clusters changes"
	}
	return fmt.Sprintf("%s in %d of %s", count(changes, "change"), len(d.Differing), count(len(d.Compared), "cluster"))
}

// warning is empty if no immutable field changes.
func warning(groups []compare.Group) string {
	changes := 0
	for _, g := range groups {
		if g.Immutable {
			changes += len(g.Items)
		}
	}
	if changes == 0 {
		return ""
	}
	return count(changes, "change") + " to an immutable field: the object must be deleted and created again"
}

func (d Against) clusterLines() (lines []line) {
	if len(d.New) > 0 {
		lines = append(lines, line{mark: "+", path: count(len(d.New), "new cluster") + ": " + names(d.New)})
	}
	if len(d.Gone) > 0 {
		lines = append(lines, line{mark: "-", path: count(len(d.Gone), "cluster") + " gone: " + names(d.Gone)})
	}
	return lines
}

func (d Against) total() string {
	n := d.Objects
	return fmt.Sprintf("Objects: %d changed, %d added, %d removed, %d unchanged", n.Changed, n.Added, n.Removed, n.Unchanged)
}

func (d Against) text(printf func(string, ...any), p Palette) {
	groups := d.Groups()
	printf("%s\n", p.paint(bold, d.headline(groups)))
	if text := warning(groups); text != "" {
		printf("%s\n", p.paint(alarm, "! "+text))
	}
	for _, l := range d.clusterLines() {
		printf("%s\n", l.paint(p))
	}
	for _, g := range groups {
		printf("\n")
		for _, place := range g.Places {
			if g.Immutable {
				printf("%s ", p.paint(alarm, immutableMark))
			}
			printf("%s%s\n", p.paint(cyan, objectsOf(place)), p.paint(bold, d.clustersOf(place)))
		}
		for _, l := range groupLines(g) {
			printf("  %s\n", l.paint(p))
		}
	}
	printf("\n%s\n", p.paint(bold, d.total()))
}

func (d Against) markdown(printf func(string, ...any)) {
	groups := d.Groups()
	printf("**%s**\n", d.headline(groups))
	if text := warning(groups); text != "" {
		printf("\n> [!WARNING]\n> %s.\n", text)
	}
	for _, l := range d.clusterLines() {
		printf("\n%s\n", code(l.path))
	}
	for _, g := range groups {
		var places []string
		for _, place := range g.Places {
			places = append(places, code(objectsOf(place)+d.clustersOf(place)))
		}
		summary := strings.Join(places, "<br>")
		if g.Immutable {
			summary = "<b>" + immutableMark + "</b> " + summary
		}
		var body strings.Builder
		for _, l := range groupLines(g) {
			body.WriteString(l.markdown() + "\n")
		}
		details(printf, summary, body.String())
	}
	printf("\n%s\n", d.total())
}

func (d Against) value() tree.Map {
	changes, immutable := make([]any, len(d.Entries)), 0
	for i, e := range d.Entries {
		places := make([]any, len(e.Places))
		for j, place := range e.Places {
			v := tree.Map{"objects": listOf(place.Objects, func(ref report.Ref) any { return refValue(ref) })}
			if d.Fleet {
				v["clusters"] = nameList(place.Clusters)
			}
			places[j] = v
		}
		change := changeValue(e.Change.Change)
		if len(e.Path) == 0 {
			delete(change, "old") // a removed object is only named
		}
		change["immutable"], change["places"] = e.Immutable, places
		changes[i] = change
		if e.Immutable {
			immutable++
		}
	}
	n := d.Objects
	v := tree.Map{"changes": changes, "summary": tree.Map{
		"changed": n.Changed, "added": n.Added, "removed": n.Removed, "unchanged": n.Unchanged, "immutable": immutable,
	}}
	if d.Fleet {
		v["clusters"] = tree.Map{"compared": nameList(d.Compared), "changed": nameList(d.Differing), "new": nameList(d.New), "gone": nameList(d.Gone)}
	}
	return v
}

func nameList(names []string) []any { return listOf(names, func(name string) any { return name }) }

func listOf[T any](items []T, value func(T) any) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = value(item)
	}
	return list
}
