package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/schema"
)

// allows reports whether the Release, or one of its mutations, says that the errors with an id are meant.
func (p *Program) allows(mutation int, id report.ID) bool {
	return slices.Contains(p.release.Spec.Allow, string(id)) || slices.Contains(p.release.Mutations[mutation].Allow, string(id))
}

// AllowsAnywhere is for an error that belongs to no one mutation.
func (p *Program) AllowsAnywhere(id report.ID) bool {
	return slices.Contains(p.release.Spec.Allow, string(id)) ||
		slices.ContainsFunc(p.release.Mutations, func(m schema.Mutation) bool { return slices.Contains(m.Allow, string(id)) })
}
