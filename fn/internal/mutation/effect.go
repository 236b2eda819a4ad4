package mutation

import (
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Effect is what one mutation did to one object, as far as it may be shown.
type Effect struct {
	Mutation *Entry
	Ref      report.Ref
	// Created is set if the one change holds the whole object.
	Created, Deleted bool
	Changes          []Change
}

// Change is a change whose values may have been left out.
type Change struct {
	tree.Change
	Withheld bool
}

// Effects returns what each mutation did to an object.
func (outcome Outcome) Effects() (effects []Effect) {
	o := outcome.Source
	root, _ := rootSite(o.Ref)
	fromSecret := false // it lasts, since a later mutation may change or copy such a value
	wasSecret := o.Ref.Kind == "Secret"
	for step := range byMutation(outcome.Steps) {
		before, after := step.Before, step.After
		fromSecret = fromSecret || step.FromSecret
		e := Effect{Mutation: step.Mutation, Ref: outcome.Ref, Created: before == nil, Deleted: after == nil}
		if e.Deleted {
			return append(effects, e)
		}
		if e.Created {
			shown, _ := krm.Withhold(after)
			e.Changes = []Change{{Op: tree.Added, New: shown}}
			if fromSecret {
				e.Changes[0] = Withhold(e.Changes[0].Change, nil)
			}
			effects = append(effects, e)
			continue
		}
		original := tree.NewFinder(outcome.Steps[0].Before)
		for _, c := range (tree.Differ{}).Diff(before, after, root.typ) {
			if fromSecret {
				e.Changes = append(e.Changes, Withhold(c, knownPart(original, c.Path)))
			} else {
				e.Changes = append(e.Changes, Show(c, before, after, wasSecret))
			}
		}
		if e.Changes != nil {
			effects = append(effects, e)
		}
	}
	return effects
}

// Show returns a change between two states of an object without the values of any
// Secret in them. wasSecret says that the object began as a Secret.
func Show(c tree.Change, before, after tree.Map, wasSecret bool) Change {
	leftSecret := wasSecret && c.Path[0] != "metadata" && after["kind"] != "Secret"
	if leftSecret || krm.IsSecretAt(before, c.Path) || krm.IsSecretAt(after, c.Path) {
		return Withhold(c, c.Path)
	}
	c.Old, _ = krm.Withhold(c.Old)
	c.New, _ = krm.Withhold(c.New)
	return Change{Change: c}
}

// Withhold returns a change with no values, at the part of its path that may be shown.
func Withhold(c tree.Change, path tree.Path) Change {
	return Change{tree.Change{Op: c.Op, Path: path}, true}
}

// knownPart cuts a path where it leaves the object as it came in. The rest may be a Secret's.
func knownPart(original *tree.Finder, path tree.Path) tree.Path {
	for i := range path {
		if _, found := original.Lookup(path[:i+1]); !found {
			return path[:i].Child(report.Withheld)
		}
	}
	return path
}
