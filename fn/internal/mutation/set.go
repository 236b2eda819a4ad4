package mutation

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// stage is a run of rules that each object goes through by itself. A mutation
// that reads other objects starts a stage, and a create is a stage alone.
type stage struct{ from, to int }

func stagesOf(rules []*rule) (stages []stage) {
	for i, r := range rules {
		if i == 0 || r.creates() || rules[i-1].creates() || r.readsOthers && r.mutation != rules[i-1].mutation {
			stages = append(stages, stage{from: i})
		}
		stages[len(stages)-1].to = i + 1
	}
	return stages
}

// NeedsWholeSet reports whether the program is known to need ApplyAll.
func (p *Program) NeedsWholeSet() bool {
	return slices.ContainsFunc(p.rules, func(r *rule) bool { return r.readsOthers || r.creates() })
}

// wholeSet is all the objects of a pass, held from the first stage to the last.
type wholeSet struct {
	pass    *Pass
	workers int
	// given are the subjects of the input. end is no object: what is created with no match follows it.
	given []*subject
	end   *subject
	// unfollowed is the set before references followed, if a link may have been broken.
	unfollowed *snapshot

	// These are worked out when they are needed, and dropped when they no longer hold.
	ordered                 []*subject
	holders, earlierHolders map[report.Ref]*subject
}

func (p *Pass) newWholeSet(given []*subject, workers int) *wholeSet {
	return &wholeSet{pass: p, workers: workers, given: given, end: newSubject(krm.Object{})}
}

// ApplyAll runs all the objects of the input through the mutations, and checks the
// outcomes. It returns one for each object, and then one that has only results and
// followers: the objects that were created with no match. inOrder keeps it to one core.
func (p *Pass) ApplyAll(objects []krm.Object, inOrder bool) []Outcome {
	workers := runtime.GOMAXPROCS(0)
	if inOrder {
		workers = 1
	}
	given := make([]*subject, len(objects))
	for i, o := range objects {
		given[i] = newSubject(o)
	}
	set := p.newWholeSet(given, workers)
	if set.mutate() {
		set.refuseClashes()
	}
	set.each(set.inOrder(), p.finish)
	set.checkLinks()
	if p.second != nil && !p.hasFailed() {
		set.repeat()
	}
	outcomes := make([]Outcome, len(given)+1)
	for i, s := range append(given, set.end) {
		outcomes[i] = s.outcome()
		for _, follower := range s.appendFollowers(nil) {
			outcomes[i].Followers = append(outcomes[i].Followers, follower.outcome())
		}
	}
	return outcomes
}

// mutate runs the stages and has the references follow. It stops after a stage
// in which a rule failed, since the next would see objects that are half done.
func (set *wholeSet) mutate() (done bool) {
	p := set.pass
	for _, stage := range p.stages {
		first := p.rules[stage.from]
		if first.readsOthers {
			p.others = set.snapshot()
		}
		if first.creates() {
			set.create(stage.from)
		} else {
			set.each(set.inOrder(), func(s *subject) { p.mutate(s, stage.from, stage.to) })
			set.holders = nil
			set.noteDefinitions()
		}
		if p.hasFailed() || p.ctx.Err() != nil {
			return false
		}
	}
	p.others = nil // it would keep every object until the last is written
	follow := p.release.Spec.FollowReferences == nil || *p.release.Spec.FollowReferences
	if set.mayBreakLinks(follow) {
		set.unfollowed = set.snapshot()
	}
	if follow {
		set.followReferences()
	}
	return true
}

// inOrder returns every subject in the order of the output, deleted ones too.
func (set *wholeSet) inOrder() []*subject {
	if set.ordered == nil {
		for _, s := range set.given {
			set.ordered = s.appendFollowers(append(set.ordered, s))
		}
		set.ordered = set.end.appendFollowers(set.ordered)
	}
	return set.ordered
}

func (s *subject) appendFollowers(to []*subject) []*subject {
	for _, follower := range s.followers {
		to = follower.appendFollowers(append(to, follower))
	}
	return to
}

// each works on the subjects side by side.
func (set *wholeSet) each(subjects []*subject, work func(*subject)) {
	set.eachIndex(len(subjects), func(i int) { work(subjects[i]) })
}

func (set *wholeSet) eachIndex(n int, work func(i int)) {
	const atOnce = 32
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(set.workers, 1+n/atOnce) {
		group.Go(func() {
			for end := int(next.Add(atOnce)); end-atOnce < n; end = int(next.Add(atOnce)) {
				for i := end - atOnce; i < min(end, n) && set.pass.ctx.Err() == nil; i++ {
					work(i)
				}
				runtime.Gosched() // for the collector, as in manifest.InParallel
			}
		})
	}
	group.Wait()
}
