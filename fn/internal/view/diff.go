package view

import (
	"fmt"
	"io"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Diff is what a Release did, by mutation.
type Diff struct {
	sections []section
	// Changed counts the objects, of all of them, that some mutation changed.
	Changed, all int
}

type section struct {
	schema.Mutation
	label   string
	effects []mutation.Effect
}

// NewDiff groups the effects on each object by their mutations.
func NewDiff(mutations []*mutation.Entry, objects [][]mutation.Effect) Diff {
	d, sectionOf := Diff{sections: make([]section, len(mutations)), all: len(objects)}, map[*mutation.Entry]*section{}
	for i, m := range mutations {
		d.sections[i], sectionOf[m] = section{Mutation: m.Mutation, label: report.Line(m.Label)}, &d.sections[i]
	}
	for _, effects := range objects {
		d.Changed += min(len(effects), 1)
		for _, e := range effects {
			sectionOf[e.Mutation].effects = append(sectionOf[e.Mutation].effects, e)
		}
	}
	return d
}

// IsEmpty reports whether no object changed.
func (d Diff) IsEmpty() bool { return d.Changed == 0 }

// Write writes the diff as text, markdown or json.
func (d Diff) Write(w io.Writer, format string, p Palette) { write(w, d, format, p) }

func (s section) summary() string {
	changes, created, deleted := 0, 0, 0
	for _, e := range s.effects {
		switch {
		case e.Created:
			created++
		case e.Deleted:
			deleted++
		default:
			changes += len(e.Changes)
		}
	}
	var parts []string
	if changes > 0 {
		parts = append(parts, count(changes, "change")+" in "+count(len(s.effects)-created-deleted, "object"))
	}
	if created > 0 {
		parts = append(parts, count(created, "object")+" created")
	}
	if deleted > 0 {
		parts = append(parts, count(deleted, "object")+" deleted")
	}
	if parts == nil && s.Type == schema.Assert {
		return "holds"
	}
	if parts == nil {
		return "changed nothing"
	}
	return strings.Join(parts, ", ")
}

func (d Diff) total() string {
	return fmt.Sprintf("%d of %s changed", d.Changed, count(d.all, "object"))
}

func (d Diff) text(printf func(string, ...any), p Palette) {
	width := 0
	for _, s := range d.sections {
		width = max(width, len(s.label))
		if len(s.effects) == 0 {
			continue
		}
		printf("%s\n", p.paint(bold, s.label))
		for _, e := range s.effects {
			printf("  %s\n", p.paint(cyan, report.Line(e.Ref.String())))
			for _, l := range linesOf(e) {
				printf("    %s\n", l.paint(p))
			}
		}
		printf("\n")
	}
	printf("%s\n", p.paint(bold, d.total()))
	for _, s := range d.sections {
		summary := s.summary()
		if len(s.effects) == 0 && s.Type != schema.Assert {
			summary = p.paint(yellow, summary)
		}
		printf("  %-*s  %s\n", width, s.label, summary)
	}
}

func (d Diff) markdown(printf func(string, ...any)) {
	printf("**%s**\n\n| Mutation | Effect |\n|---|---|\n", d.total())
	for _, s := range d.sections {
		printf("| %s | %s |\n", code(s.label), s.summary())
	}
	for _, s := range d.sections {
		var body strings.Builder
		for _, e := range s.effects {
			body.WriteString("@@ " + report.Line(e.Ref.String()) + " @@\n")
			for _, l := range linesOf(e) {
				body.WriteString(l.markdown() + "\n")
			}
		}
		if body.Len() > 0 {
			details(printf, code(s.label), body.String())
		}
	}
}

func (d Diff) value() tree.Map {
	mutations := make([]any, len(d.sections))
	for i, s := range d.sections {
		objects := make([]any, len(s.effects))
		for j, e := range s.effects {
			changes := make([]any, len(e.Changes))
			for k, c := range e.Changes {
				changes[k] = changeValue(c)
			}
			object := refValue(e.Ref)
			object["deleted"], object["changes"] = e.Deleted, changes
			if e.Created {
				object["created"] = true
			}
			objects[j] = object
		}
		mutations[i] = tree.Map{"index": i, "name": s.Name, "type": s.Type, "objects": objects}
	}
	return tree.Map{"mutations": mutations, "summary": tree.Map{"objects": d.all, "changed": d.Changed}}
}

func refValue(ref report.Ref) tree.Map {
	return tree.Map{"apiVersion": ref.APIVersion, "kind": ref.Kind, "namespace": ref.Namespace, "name": ref.Name}
}

func changeValue(c mutation.Change) tree.Map {
	v := tree.Map{"op": string(c.Op), "path": report.HideCredentials(c.Path.String())}
	if c.Withheld {
		v["withheld"] = true
		return v
	}
	if c.Op == tree.Removed || c.Op == tree.Changed {
		v["old"] = withoutCredentials(c.Old)
	}
	if c.Op == tree.Added || c.Op == tree.Changed {
		v["new"] = withoutCredentials(c.New)
	}
	return v
}

func withoutCredentials(v any) any { return tree.MapStrings(v, report.HideCredentials) }
