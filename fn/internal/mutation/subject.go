package mutation

import (
	"slices"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Step is what one mutation did to an object. Before is nil if it created it, and After if it deleted it.
type Step struct {
	Mutation      *Entry
	Before, After tree.Map
	// FromSecret is set if the mutation came from a Secret, and MayCopy if it can
	// put a value of the object in another place.
	FromSecret, MayCopy bool
	// isExcerpt is set if Before and After are only the part of the object that the step reaches.
	isExcerpt bool
	// A packed step has a delta. Its Before and After are excerpts or nil, until replay gives them back.
	isPacked bool
	delta    tree.Delta
}

// subject is an object on its way through the mutations.
type subject struct {
	source       krm.Object
	value        tree.Map
	ref          report.Ref
	earlierNames []string
	// hasIdentity is false of a deleted object, and of one that the cluster will name.
	hasIdentity bool

	hid    bool     // whether the host's annotations have been taken off value
	hidden tree.Map // and what they were

	// steps may be packed, but for the first. recorded is the After of the last.
	steps    []Step
	recorded tree.Map
	// draft changes value in place, while steps on excerpts follow each other.
	draft    tree.Draft
	replaced []replacement
	results  report.Results
	readings []Reading
	// past are the identities that it had before each change of identity, and
	// renamedBy is the mutation that gave it the one that it has.
	past      []report.Ref
	renamedBy *Entry
	// proposed are the objects that a create has just given for it, and followers those that have joined the set.
	proposed  []newObject
	followers []*subject
	// write is set if a mutation created it, and nameIsSecret if a message may not name it.
	write        func(tree.Map, manifest.Quoting) string
	nameIsSecret bool
	// final is what to write for it, once it is finished.
	final tree.Map
	// earlier are the steps of the first pass, in a second.
	earlier []Step
}

func newSubject(o krm.Object) *subject { return new(subject).start(o) }

// start makes the subject that of an object which no mutation has seen.
func (s *subject) start(o krm.Object) *subject {
	*s = subject{source: o, value: o.Value, ref: o.Ref, earlierNames: krm.EarlierNames(o.Value), hasIdentity: isNamed(o.Value)}
	return s
}

// spareSubjects are for a streaming run, which is done with each before the next.
var spareSubjects = sync.Pool{New: func() any { return new(subject) }}

func isNamed(object tree.Map) bool { return tree.Get(object, "metadata", "name") != nil }

// visible returns the object as mutations see it.
func (s *subject) visible() tree.Map {
	if !s.hid {
		s.value, s.hidden = krm.Hide(s.value)
		s.hid = true
	}
	return s.value
}

// record takes the result of a rule.
func (s *subject) record(step Step) {
	stored, after := step, step.After
	if step.isExcerpt || step.After != nil && s.packs(step.Before) {
		stored = step.packed()
	}
	if step.isExcerpt {
		after = s.draft.Apply(s.value, stored.delta)
	}
	s.steps, s.value, s.recorded = append(s.steps, stored), after, after
	previous := s.ref
	s.ref, s.hasIdentity = manifest.RefOf(s.value), isNamed(s.value)
	if s.value != nil && s.ref.Identity() != previous.Identity() {
		s.past, s.renamedBy = append(s.past, previous), step.Mutation
	}
	if step.Before == nil {
		s.renamedBy = step.Mutation
	}
}

// restored returns the object with what belongs to the host put back.
func (s *subject) restored() tree.Map {
	if s.value == nil {
		return nil
	}
	value, _ := krm.Hide(s.value)
	return krm.Annotate(value, s.hidden)
}

// isTainted reports whether any value of the object may by now be a Secret's.
func (s *subject) isTainted() bool { return tainted(s.allSteps()) }

func (s *subject) allSteps() []Step {
	if s.earlier == nil {
		return s.steps
	}
	return slices.Concat(s.earlier, s.steps)
}

func (s *subject) isCreated() bool { return s.write != nil }

// shownRef returns what messages call the object.
func (s *subject) shownRef() report.Ref {
	if s.nameIsSecret {
		return report.Ref{Kind: "new object", Name: report.Withheld}
	}
	return s.source.Ref
}

// original returns the object as it came in, and nil for a created one.
func (s *subject) original() tree.Map {
	if s.isCreated() {
		return nil
	}
	return s.source.Value
}

// say adds an error about the object. privacy is that of the fault's own source.
func (s *subject) say(label string, fault *report.Fault, privacy report.Privacy) {
	r := s.source.Result(report.Error, label)
	if s.source.Value != nil {
		r.Ref, r.Message = s.shownRef(), label+": "+s.shownRef().String()
	}
	r.Cause, r.Privacy, r.Topic, r.ID = fault, privacy, label+fault.Format, fault.ID
	if holdsSecret(s.source.Value) {
		r.Privacy, r.Secrets = max(privacy, report.SecretObject), krm.SecretValues(s.source.Value)
	}
	if s.isTainted() {
		r.Privacy = report.SecretSource
	}
	r.Field = fault.Path.String()
	if r.Privacy == report.SecretSource {
		r.Field = knownPart(tree.NewFinder(s.original()), fault.Path).String()
	}
	s.results = append(s.results, r)
}
