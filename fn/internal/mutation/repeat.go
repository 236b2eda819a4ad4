package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// repeatFix ends each error about a Release that kpt could not render twice.
const repeatFix = "; kpt renders in place and would run this on its own output, so make it repeatable " +
	"(ifAbsent, ifExists, optional, when or $patch: append), or set spec.inPlace: false if you render only with -o"

// again returns a finished subject as a second pass finds it.
func (s *subject) again() *subject {
	next := newSubject(s.source)
	next.value, next.ref, next.earlier, next.nameIsSecret = s.final, manifest.RefOf(s.final), s.steps, s.nameIsSecret
	if !s.isTainted() {
		next.source.Ref = next.ref
	}
	return next
}

// repeat runs the second pass on the finished set.
func (set *wholeSet) repeat() {
	kept := slices.DeleteFunc(slices.Clone(set.inOrder()), func(s *subject) bool { return s.final == nil })
	given := make([]*subject, len(kept))
	for i, s := range kept {
		given[i] = s.again()
	}
	second := set.pass.second.newWholeSet(given, set.workers)
	second.mutate()
	kept = append(kept, set.end)
	for i, again := range append(given, second.end) {
		for _, created := range again.followers {
			again.say(created.steps[0].Mutation.Label, report.Faultf("this would create %v again, as it does if a later mutation renames or moves that object", created.shownRef().String()), report.Public)
		}
		kept[i].results = append(kept[i].results, again.changesAgain()...)
	}
}

// changesAgain returns an error if a second pass failed on a subject, or changed it.
func (s *subject) changesAgain() report.Results {
	if !s.results.Failed() && len(s.steps) > 0 {
		root, _ := rootSite(s.ref)
		changes := tree.Differ{}.Diff(s.steps[0].Before, s.value, root.typ)
		// A null that was copied in with a new element, and is now merged away, means nothing.
		i := slices.IndexFunc(changes, func(c tree.Change) bool { return c.Op != tree.Removed || c.Old != nil })
		if i >= 0 {
			by := (&blame{steps: s.steps}).at(changes[i].Path, false)
			s.say(by.Label, report.Faultf("this would change again").Under(changes[i].Path...), report.Public)
		}
	}
	return onSecondRun(s.results)
}

// onSecondRun keeps the errors of a second pass, and says where they come from.
func onSecondRun(results report.Results) report.Results {
	results = slices.DeleteFunc(results, func(r report.Result) bool { return r.Severity != report.Error })
	for i := range results {
		results[i].Message, results[i].Suffix = "on a second run: "+results[i].Message, results[i].Suffix+repeatFix
	}
	return results
}
