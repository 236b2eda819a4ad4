package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// repeatFix ends each error about a Release that kpt could not render twice.
const repeatFix = "; kpt renders in place and would run this on its own output, so make it repeatable " +
	"(ifAbsent, optional, when or $patch: append), or set spec.inPlace: false if you render only with -o"

// Repeat runs the mutations on what they made of an object, and returns an
// error if they fail or change it again. It needs a pass of its own.
func (p *Pass) Repeat(o krm.Object, first Outcome) report.Results {
	s := newSubject(o)
	s.value, s.ref = first.Value, manifest.RefOf(first.Value)
	s.earlier = first.Steps
	p.mutate(s)
	if !s.results.Failed() && len(s.steps) > 0 {
		root, _ := rootSite(s.ref)
		changes := tree.Differ{}.Diff(s.steps[0].Before, s.value, root.typ)
		// A null that was copied in with a new element, and is now merged away, means nothing.
		if i := slices.IndexFunc(changes, func(c tree.Change) bool { return c.Op != tree.Removed || c.Old != nil }); i >= 0 {
			step := (&blame{steps: s.steps}).at(changes[i].Path, false)
			s.say(p.Labels[step.Mutation], report.Faultf("this would change again").Under(changes[i].Path...), report.Public)
		}
	}
	return OnSecondRun(s.results)
}

// OnSecondRun keeps the errors of a second pass, and says where they come from.
func OnSecondRun(results report.Results) report.Results {
	results = slices.DeleteFunc(results, func(r report.Result) bool { return r.Severity != report.Error })
	for i := range results {
		results[i].Message = "on a second run: " + results[i].Message + repeatFix
	}
	return results
}
