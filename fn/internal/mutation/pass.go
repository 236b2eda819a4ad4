package mutation

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Pass is one run of a program over all the objects, in any order and side by side.
type Pass struct {
	*Program
	ctx   context.Context
	abort context.CancelCauseFunc
	// For each rule, whether it has matched an object, and whether it has failed on one.
	matched, failed []atomic.Bool
	searches        searches
}

// NewPass starts a pass. When a limit is passed it calls abort with the results
// that say so; an expression may then still be running, so the caller must not
// wait for Apply to return.
func (p *Program) NewPass(ctx context.Context, abort context.CancelCauseFunc) *Pass {
	return &Pass{Program: p, ctx: ctx, abort: abort, matched: make([]atomic.Bool, len(p.rules)), failed: make([]atomic.Bool, len(p.rules))}
}

// Outcome is what became of an object.
type Outcome struct {
	// Value is the object itself if nothing changed, and nil if it was deleted.
	Value   tree.Map
	Steps   []Step
	Results report.Results
}

// Privacy is that of the values that the mutations put in the object.
func (o Outcome) Privacy() report.Privacy {
	if tainted(o.Steps) {
		return report.SecretSource
	}
	return report.Public
}

// Owns reports whether an object belongs to the tooling and not to the cluster.
// No mutation touches it.
func (p *Program) Owns(ref report.Ref) bool {
	own := p.release.Object.Ref
	return krm.IsKptfile(ref) || krm.IsOurs(ref) || ref.Kind == own.Kind && ref.APIVersion == own.APIVersion && ref.Name == own.Name
}

// Apply runs an object through the mutations, and checks the outcome.
func (p *Pass) Apply(o krm.Object) Outcome {
	s := newSubject(o)
	p.mutate(s)
	if len(s.steps) == 0 || s.results.Failed() {
		return Outcome{Value: o.Value, Results: s.results}
	}
	if tree.Equal(s.value, s.steps[0].Before) {
		return Outcome{o.Value, s.steps, s.results}
	}
	if s.value != nil {
		p.check(s)
	}
	return Outcome{s.restored(), s.steps, s.results}
}

func (p *Pass) mutate(s *subject) {
	if p.Owns(s.ref) {
		return
	}
	local := krm.IsLocalConfig(s.value)
	for queue := p.index.candidates(s, 0); len(queue) > 0 && s.value != nil; {
		i := queue[0]
		r := p.rules[i]
		queue = queue[1:]
		if local && r.target.name.Literal() == "" || !r.target.matches(s) {
			continue
		}
		step, ok := p.applyRule(i, s)
		if !ok {
			p.failed[i].Store(true)
			break
		}
		if !tree.Equal(step.Before, step.After) && s.record(step) {
			queue = p.index.candidates(s, i+1)
		}
	}
}

func (p *Pass) applyRule(i int, s *subject) (step Step, ok bool) {
	r, found := p.rules[i], false
	sc := &scope{subject: s, pass: p, rule: r}
	before := s.visible()
	after, fault := visit(before, s.ref, r.at, func(at site, value tree.Map) (tree.Map, *report.Fault) {
		found = true
		return sc.run(at, value)
	})
	if found && (!r.choosy || sc.applied || fault != nil) && !p.matched[i].Load() {
		p.matched[i].Store(true)
	}
	if fault == nil {
		step = Step{r.mutation, before, after, sc.usedSecret, r.mayCopy}
		if !sc.namedLocalConfig {
			step.After = keepLocal(step)
		}
		return step, true
	}
	s.say(sc.label(), fault, sc.privacy)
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
