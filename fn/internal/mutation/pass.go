package mutation

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/release-fn/release-fn/fn/internal/check"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/kube/reference"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Pass is one run of a program over all the objects, in any order and side by side.
type Pass struct {
	*Program
	ctx     context.Context
	abort   context.CancelCauseFunc
	catalog *krm.Catalog // of the input
	checker check.Checker
	// changedDefinitions are those of the CRDs that the mutations have changed.
	changedDefinitions []*kube.Definition
	shapes             sync.Map // of func() (kube.Shape, error)
	// For each rule, whether it has matched an object, and whether it has failed on one.
	matched, failed []atomic.Bool
	searches        searches
	exclusions      reference.Exclusions
	// others is what the stage at work sees of all the objects.
	others                       *snapshot
	createdObjects, createdBytes atomic.Int64
	// second runs the program on what this pass makes, where kpt will do the same.
	second *Pass
}

// InPlace returns the program as if it had been compiled with Options.InPlace.
func (p *Program) InPlace() *Program {
	inPlace := *p
	inPlace.inPlace = true
	return &inPlace
}

// NewPass starts a pass over the input that a catalog holds. When a limit is passed
// it calls abort with the results that say so; an expression may then still be
// running, so the caller must not wait for Apply to return.
func (p *Program) NewPass(ctx context.Context, abort context.CancelCauseFunc, catalog *krm.Catalog) *Pass {
	newPass := func() *Pass {
		pass := &Pass{Program: p, ctx: ctx, abort: abort, catalog: catalog, matched: make([]atomic.Bool, len(p.rules)), failed: make([]atomic.Bool, len(p.rules))}
		pass.checker.Definitions = pass.definitionsOf
		return pass
	}
	first := newPass()
	if p.inPlace {
		first.second = newPass()
	}
	return first
}

// Conclude adds to the results of all the objects what only the whole pass shows.
// objects gives those to suggest for a target that matched nothing.
func (p *Pass) Conclude(results report.Results, objects func() []Candidate) report.Results {
	results = slices.Concat(results, p.unmatchedTargets(objects), p.unfound())
	if p.second != nil && !results.Failed() {
		results = append(results, onSecondRun(p.second.unmatchedTargets(nil))...)
	}
	return results
}

// NeedsCandidates reports whether Conclude may still have to suggest objects.
func (p *Pass) NeedsCandidates() bool {
	for i, r := range p.rules {
		if !p.matched[i].Load() && !r.optional || r.mutation.Target != nil && r.mutation.Target.Exclude != nil {
			return true
		}
	}
	return false
}

// Owns reports whether an object belongs to the tooling and not to the cluster.
// No mutation touches it.
func (p *Program) Owns(ref report.Ref) bool {
	own := p.release.Object.Ref
	return krm.IsKptfile(ref) || krm.IsOurs(ref) || ref.Kind == own.Kind && ref.APIVersion == own.APIVersion && ref.Name == own.Name
}

// Apply runs one object through the mutations, and checks the outcome. It is for
// a program that does not need the whole set.
func (p *Pass) Apply(o krm.Object) Outcome {
	s := spareSubjects.Get().(*subject).start(o)
	defer spareSubjects.Put(s)
	p.mutate(s, 0, len(p.rules))
	p.finish(s)
	if p.second != nil && s.final != nil && !s.results.Failed() {
		again := s.again()
		p.second.mutate(again, 0, len(p.rules))
		s.results = append(s.results, again.changesAgain()...)
	}
	outcome := s.outcome()
	outcome.NeedsWholeSet = s.isRenamed() || s.redefinesAKind() || p.mayBreakLink(s) && p.checksLinks()
	return outcome
}

func (p *Pass) hasFailed() bool {
	for i := range p.failed {
		if p.failed[i].Load() {
			return true
		}
	}
	return false
}

// mutate applies to a subject the rules from one up to another that match it.
func (p *Pass) mutate(s *subject, from, to int) {
	defer s.draft.Freeze()
	local := krm.IsLocalConfig(s.source.Value)
	for queue := p.index.candidates(s, from); len(queue) > 0 && queue[0] < to && s.value != nil; {
		i := queue[0]
		r := p.rules[i]
		queue = queue[1:]
		if local && r.target.name.Literal() == "" || !r.target.matches(s) {
			continue
		}
		step, ok := p.applyRule(i, s)
		if !ok {
			break
		}
		if tree.Equal(step.Before, step.After) {
			continue
		}
		previous := s.ref
		s.record(step)
		if s.ref != previous || p.index.isOutdatedBy(step) {
			queue = p.index.candidates(s, i+1)
		}
	}
}

// run has rule i change an object, or an excerpt of it.
func (p *Pass) run(i int, sc *scope, before tree.Map) (Step, *report.Fault) {
	r, found := p.rules[i], false
	after, fault := visit(before, sc.ref, r.at, func(at site, value tree.Map) (tree.Map, *report.Fault) {
		found = true
		return sc.run(at, value)
	})
	if found && (!r.choosy || sc.applied || fault != nil) && !p.matched[i].Load() {
		p.matched[i].Store(true)
	}
	step := Step{Mutation: r.mutation, Before: before, After: after, FromSecret: sc.usedSecret || sc.sawSecret, MayCopy: r.mayCopy}
	if fault == nil && !sc.namedLocalConfig {
		step.After = keepLocal(step)
	}
	return step, fault
}

func (p *Pass) applyRule(i int, s *subject) (step Step, ok bool) {
	r := p.rules[i]
	if r.reach != nil && s.packs(s.visible()) {
		step, fault := p.run(i, &scope{subject: s, pass: p, rule: r}, s.draft.Excerpt(s.value, r.reach))
		if fault == nil && step.After != nil { // a message needs the whole object, to suggest another key
			step.isExcerpt = true
			return step, true
		}
	}
	s.draft.Freeze()
	sc := &scope{subject: s, pass: p, rule: r}
	step, fault := p.run(i, sc, s.visible())
	if fault == nil {
		return step, true
	}
	p.failed[i].Store(true)
	if errors.Is(fault, report.ErrCreated) { // no one object is the cause
		p.abort(report.Errorf("%s: %v", sc.label(), report.ErrCreated))
	}
	s.say(sc.label(), fault, sc.faultPrivacy())
	if _, isLimit := errors.AsType[report.Limit](fault); isLimit {
		p.abort(slices.Clone(s.results[len(s.results)-1:]))
	}
	return step, false
}

// keepLocal puts back the local-config mark if it went with the whole map of
// annotations. Without it, a host would send the object to the cluster.
func keepLocal(step Step) tree.Map {
	before, after := krm.Annotations(step.Before), krm.Annotations(step.After)
	mark := before[krm.LocalConfig]
	if step.After == nil || !krm.IsLocalConfig(step.Before) || after[krm.LocalConfig] != nil {
		return step.After
	}
	return krm.Annotate(step.After, tree.Map{krm.LocalConfig: mark})
}
