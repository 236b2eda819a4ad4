package mutation

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/schema"
)

// search is a name that a mutation seeks in the objects that it matches: that of
// an element to delete, or of the container or object that a document is for.
// An object may lack it, but it is a mistake if all do.
type search struct {
	mutation *Entry
	// what says what is sought, and where.
	what, name string
	// required is set if it must be found whether or not a near name is there.
	required bool
	privacy  report.Privacy
}

type searchOutcome struct {
	found bool
	// near is a name that the sought one nearly is.
	near string
	// elsewhere is the key of another list that has the sought name.
	elsewhere string
}

// searches gathers the outcomes of a pass. It is safe for concurrent use.
type searches struct {
	mu       sync.Mutex
	outcomes map[search]searchOutcome
}

// sought notes the outcome of a search in the object at hand.
func (s *scope) sought(what search, outcome searchOutcome) {
	what.mutation, what.privacy = s.rule.mutation, s.faultPrivacy()
	if outcome.near != "" && s.isTainted() {
		what.privacy = report.SecretSource
	}
	all := &s.pass.searches
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.outcomes == nil {
		all.outcomes = map[search]searchOutcome{}
	}
	before := all.outcomes[what]
	if before.near != "" && outcome.near != "" {
		outcome.near = min(outcome.near, before.near) // whichever object came first
	}
	all.outcomes[what] = searchOutcome{outcome.found || before.found, cmp.Or(outcome.near, before.near), cmp.Or(outcome.elsewhere, before.elsewhere)}
}

// nearly returns a name if the one sought nearly is it, and else "".
func nearly(sought, name string) string { return schema.NearMiss(sought, []string{name}) }

// unfound returns an error for each name that a mutation found in no object, if
// it had to or if a near name is there.
func (p *Pass) unfound() (results report.Results) {
	if p.hasFailed() {
		return nil // the objects that failed were not searched to the end
	}
	all := slices.SortedFunc(maps.Keys(p.searches.outcomes), func(a, b search) int {
		return cmp.Or(a.mutation.order-b.mutation.order, cmp.Compare(a.what, b.what), cmp.Compare(a.name, b.name), cmp.Compare(a.privacy, b.privacy))
	})
	for _, s := range all {
		outcome, public := p.searches.outcomes[s], s
		public.privacy = report.Public
		fault := report.Faultf("no object has %v %q", s.what, s.name)
		if outcome.elsewhere != "" {
			fault = report.Faultf("%v; that one is under %v", fault, report.Words(outcome.elsewhere))
		} else if outcome.near != "" {
			fault = report.Faultf("%v; did you mean %q?", fault, outcome.near)
		}
		switch {
		case outcome.found || p.searches.outcomes[public].found:
			continue
		case s.required:
		case outcome.near+outcome.elsewhere == "" || s.mutation.allows(report.NearMiss):
			continue
		default:
			fault = fault.WithID(report.NearMiss)
		}
		result := s.mutation.errorf(nil, "%s", fault.Text(s.privacy))
		result.ID, result.Topic = fault.ID, "unfound"
		results = append(results, result)
	}
	return results
}
