package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/merge"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// replacement is a map or list that a mutation replaced without saying so.
type replacement struct {
	merge.Replacement
	mutation *Entry
	// fix says how to keep what it held.
	fix report.Words
}

// How to keep the entries, for each way of losing them.
const (
	fixStrategic report.Words = "to keep them, give them too, or in a list add the element `- $patch: append` or `- $patch: flags`; `$patch: replace` drops them"
	fixMerge     report.Words = "to keep them, set merge: strategic (with `- $patch: append` in a list that has no key); merge: replace drops them"
	fixAdd       report.Words = "to keep them, add each new entry by its own path (with - at the end of a list, and createParents: true); op: replace drops them"
)

// noteReplaced remembers a replacement at the site, to be judged after the last mutation.
func (s *scope) noteReplaced(r merge.Replacement, fix report.Words) {
	if !s.allows(report.LostEntry) {
		r.Path = s.site.path().Child(r.Path...)
		s.replaced = append(s.replaced, replacement{r, s.rule.mutation, fix})
	}
}

// checkLosses refuses the loss of entries that no later mutation put back.
func (p *Pass) checkLosses(s *subject) {
	final := tree.NewFinder(s.value)
	for _, r := range s.replaced {
		lost := r.Lost(r.New)
		if len(lost) == 0 {
			continue
		}
		now, present := final.Lookup(r.Path)
		if present && !tree.Same(now, r.New) {
			still := map[string]bool{}
			for _, entry := range r.Lost(now) {
				still[entry] = true
			}
			lost = slices.DeleteFunc(lost, func(entry string) bool { return !still[entry] })
		}
		if len(lost) > 0 {
			fault := report.Faultf("this is replaced whole, and loses %v; %v", report.Data(report.List(lost)), r.fix)
			s.say(r.mutation.Label, fault.WithID(report.LostEntry).Under(r.Path...), report.Public)
		}
	}
}
