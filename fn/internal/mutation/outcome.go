package mutation

import (
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Outcome is what became of an object.
type Outcome struct {
	// Source is the object as it came in or was created, and Ref what messages may call it.
	Source krm.Object
	Ref    report.Ref
	// Value is the object itself if nothing changed, and nil if it was deleted.
	Value   tree.Map
	Steps   []Step
	Results report.Results
	// Readings are those of a probe.
	Readings []Reading
	// Write is set if a mutation created the object, and gives its text for a value.
	Write func(tree.Map, manifest.Quoting) string
	// Followers are the created objects that come after it.
	Followers []Outcome
	// NeedsWholeSet says that Apply has made a change that other objects must know
	// of. No outcome of the pass stands then, and ApplyAll must run in a new one.
	NeedsWholeSet bool
}

// Unchanged returns the outcome of an object that no mutation has seen.
func Unchanged(o krm.Object) Outcome { return Outcome{Source: o, Ref: o.Ref, Value: o.Value} }

// Privacy is that of the values that the mutations put in the object.
func (o Outcome) Privacy() report.Privacy {
	if tainted(o.Steps) {
		return report.SecretSource
	}
	return report.Public
}

// HoldsSecret reports whether the object is, or holds, a Secret.
func (o Outcome) HoldsSecret() bool { return holdsSecret(o.Value) }

// finish checks what the mutations made of a subject, and settles what to write for it.
func (p *Pass) finish(s *subject) {
	switch {
	case len(s.steps) == 0, s.results.Failed(), !s.isCreated() && tree.Equal(s.value, s.steps[0].Before):
		s.final = s.source.Value
	case s.value != nil:
		p.check(s)
		s.final = s.restored()
	}
}

func (s *subject) outcome() Outcome {
	return Outcome{Source: s.source, Ref: s.shownRef(), Value: s.final, Steps: s.steps, Results: s.results, Readings: s.readings, Write: s.write}
}
