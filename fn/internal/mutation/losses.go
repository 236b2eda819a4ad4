package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// checkLosses warns of what replaced lists lost and no later mutation put back.
func (p *Pass) checkLosses(s *subject) {
	final := tree.NewFinder(s.value)
	for _, r := range s.replaced {
		lost := r.Lost(r.New)
		if now, present := final.Lookup(r.Path); len(lost) > 0 && present && !tree.Same(now, r.New) {
			still := map[string]bool{}
			for _, entry := range r.Lost(tree.At[[]any](now)) {
				still[entry] = true
			}
			lost = slices.DeleteFunc(lost, func(entry string) bool { return !still[entry] })
		}
		if len(lost) == 0 {
			continue
		}
		var mend report.Words = "to keep them, add the element `- $patch: append` or `- $patch: flags`; if it is meant, `- $patch: replace`"
		if !r.strategic {
			mend = "to keep them, set merge: strategic (with `- $patch: append` in a list that has no key); if it is meant, merge: replace"
		}
		fault := report.Faultf("the list was replaced, and lost %v; %v", report.Data(report.List(lost)), mend)
		s.say(report.Warning, p.Labels[r.mutation], fault.Under(r.Path...), privacyOf(s.tainted))
	}
}
