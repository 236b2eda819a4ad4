package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Step is what one mutation did to an object. After is nil if it deleted it.
type Step struct {
	Mutation      *Entry
	Before, After tree.Map
	// FromSecret is set if the mutation came from a Secret, and MayCopy if it can
	// put a value of the object in another place.
	FromSecret, MayCopy bool
}

// subject is an object on its way through the mutations.
type subject struct {
	source       krm.Object
	value        tree.Map
	ref          report.Ref
	earlierNames []string

	hid    bool     // whether the host's annotations have been taken off value
	hidden tree.Map // and what they were

	steps    []Step
	replaced []replacement
	results  report.Results
	// earlier are the steps of the first pass, in a second.
	earlier []Step
}

func newSubject(o krm.Object) *subject {
	return &subject{source: o, value: o.Value, ref: o.Ref, earlierNames: krm.EarlierNames(o.Value)}
}

// visible returns the object as mutations see it.
func (s *subject) visible() tree.Map {
	if !s.hid {
		s.value, s.hidden = krm.Hide(s.value)
		s.hid = true
	}
	return s.value
}

// record takes the result of a rule, and reports whether the object's identity or labels changed.
func (s *subject) record(step Step) bool {
	s.steps, s.value = append(s.steps, step), step.After
	previous := s.ref
	s.ref = manifest.RefOf(s.value)
	return s.ref != previous || !tree.Same(labelsOf(step.Before), labelsOf(step.After))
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
func (s *subject) isTainted() bool { return tainted(s.earlier) || tainted(s.steps) }

// renamedBy returns the last mutation that changed the object's identity, or nil.
func (s *subject) renamedBy() *Entry {
	for _, step := range slices.Backward(s.steps) {
		if manifest.RefOf(step.Before).Identity() != manifest.RefOf(step.After).Identity() {
			return step.Mutation
		}
	}
	return nil
}

// say adds an error about the object. privacy is that of the fault's own source.
func (s *subject) say(label string, fault *report.Fault, privacy report.Privacy) {
	r := s.source.Result(report.Error, label+": "+s.source.Ref.String())
	r.Cause, r.Privacy, r.Topic, r.ID = fault, privacy, label+fault.Format, fault.ID
	if holdsSecret(s.source.Value) {
		r.Privacy, r.Secrets = max(privacy, report.SecretObject), secretValues(s.source.Value)
	}
	if s.isTainted() {
		r.Privacy = report.SecretSource
	}
	r.Field = fault.Path.String()
	if r.Privacy == report.SecretSource {
		r.Field = knownPart(tree.NewFinder(s.source.Value), fault.Path).String()
	}
	s.results = append(s.results, r)
}
