package mutation

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Pass is one run of a program over all the objects, in any order and side by side.
type Pass struct {
	*Program
	ctx     context.Context
	abort   context.CancelCauseFunc
	catalog *krm.Catalog // of the input
	shapes  sync.Map     // of func() (kube.Shape, error)
	// For each rule, whether it has matched an object, and whether it has failed on one.
	matched, failed []atomic.Bool
	searches        searches
	moved           sync.Map // of the subjects that were renamed or deleted
	// second runs the program on what this pass makes, where kpt will do the same.
	second *Pass
}

// NewPass starts a pass over the input that a catalog holds. When a limit is passed
// it calls abort with the results that say so; an expression may then still be
// running, so the caller must not wait for Apply to return.
func (p *Program) NewPass(ctx context.Context, abort context.CancelCauseFunc, catalog *krm.Catalog) *Pass {
	newPass := func() *Pass {
		return &Pass{Program: p, ctx: ctx, abort: abort, catalog: catalog, matched: make([]atomic.Bool, len(p.rules)), failed: make([]atomic.Bool, len(p.rules))}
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
	results = slices.Concat(results, p.unmatchedTargets(objects), p.unfound(), p.clashes(objects))
	if p.second != nil && !results.Failed() {
		results = append(results, onSecondRun(p.second.unmatchedTargets(nil))...)
	}
	return results
}

// Outcome is what became of an object.
type Outcome struct {
	Source krm.Object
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
	outcome := p.finish(s)
	if p.second != nil && outcome.Value != nil && !outcome.Results.Failed() {
		again := s.again(outcome.Value)
		p.second.mutate(again)
		outcome.Results = append(outcome.Results, again.changesAgain()...)
	}
	return outcome
}

// finish checks what the mutations made of a subject.
func (p *Pass) finish(s *subject) Outcome {
	if len(s.steps) == 0 || s.results.Failed() {
		return Outcome{Source: s.source, Value: s.source.Value, Results: s.results}
	}
	if tree.Equal(s.value, s.steps[0].Before) {
		return Outcome{Source: s.source, Value: s.source.Value, Steps: s.steps}
	}
	if s.value != nil {
		p.check(s)
	}
	p.noteIdentity(s)
	return Outcome{Source: s.source, Value: s.restored(), Steps: s.steps, Results: s.results}
}

func (p *Pass) mutate(s *subject) {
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

func (p *Pass) noteIdentity(s *subject) {
	if s.value == nil || tree.Get(s.value, "metadata", "name") != nil && s.ref.Identity() != s.source.Ref.Identity() {
		p.moved.Store(s, true)
	}
}

// clashes returns an error for each object that a mutation gave another's identity.
// Two that had one identity before, as a Helm hook and its twin do, may keep one.
func (p *Pass) clashes(objects func() []Candidate) (results report.Results) {
	var renamed []*subject
	left, origins := map[report.Ref]int{}, map[report.Ref]map[report.Ref]bool{}
	for key := range p.moved.Range {
		s := key.(*subject)
		left[s.source.Ref.Identity()]++
		if s.value != nil {
			renamed = append(renamed, s)
			origins[s.ref.Identity()] = maps.Collect(maps.All(origins[s.ref.Identity()]))
			origins[s.ref.Identity()][s.source.Ref.Identity()] = true
		}
	}
	if renamed == nil {
		return nil
	}
	for _, o := range objects() {
		left[o.Identity()]--
		if left[o.Identity()] < 0 && origins[o.Identity()] != nil {
			origins[o.Identity()][o.Identity()] = true
		}
	}
	slices.SortFunc(renamed, func(a, b *subject) int { return strings.Compare(a.source.Ref.String(), b.source.Ref.String()) })
	for _, s := range renamed {
		if len(origins[s.ref.Identity()]) > 1 {
			s.results = nil
			s.say(s.renamedBy().Label, report.Faultf("the object becomes %v, and so does another", s.ref.String()), report.Public)
			results = append(results, s.results...)
		}
	}
	return results
}
