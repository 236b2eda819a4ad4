package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/source"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Entry is one mutation, known by its owner and its path there.
type Entry struct {
	schema.Mutation
	// Label is what messages call it.
	Label string

	place
	// order counts the entries that run before it.
	order int
	// allowed are the ids in its own allow, and in those around it.
	allowed []string
	// off is set if its condition, or one around it, is false.
	off bool
}

// place is a part of a Release or MutationSet, with the scope in which its sources and variables are found.
type place struct {
	owner   krm.Object
	path    tree.Path
	sources source.Scope
}

// errorf returns an error at a path under the place.
func (p place) errorf(path tree.Path, format string, args ...any) report.Result {
	return p.owner.Errorf(p.path.Child(path...), format, args...)
}

// allows reports whether the errors with an id are meant in this mutation.
func (e *Entry) allows(id report.ID) bool { return slices.Contains(e.allowed, string(id)) }

// AllowsAnywhere is for an error that belongs to no one mutation.
func (p *Program) AllowsAnywhere(id report.ID) bool {
	return slices.Contains(p.release.Spec.Allow, string(id)) || slices.ContainsFunc(p.Entries, func(e *Entry) bool { return e.allows(id) })
}
