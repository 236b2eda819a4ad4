package mutation

import (
	"iter"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// wholeSteps is how many of an object's steps keep their Before and After. Later
// ones are packed: they keep only a delta, so that thousands of mutations of one
// large map do not each hold a copy of it. Where their reach is known they also run
// on an excerpt of the object, so that they do not each make a copy either.
const wholeSteps = 64

// packs reports whether the next step of a subject is packed if it starts from a value.
func (s *subject) packs(before tree.Map) bool {
	return len(s.steps) >= wholeSteps && tree.Same(before, s.recorded)
}

// packed returns a step to store in place of one that follows straight on another.
func (s Step) packed() Step {
	packed := Step{Mutation: s.Mutation, FromSecret: s.taints(), isPacked: true, delta: tree.DeltaOf(s.Before, s.After)}
	if s.isExcerpt {
		packed.isExcerpt, packed.Before, packed.After = true, s.Before, s.After
	}
	return packed
}

// replay yields all of an object's steps, each with the whole object as its Before
// and After. Step i keeps its excerpts instead, if it has them and they will do.
func replay(steps []Step, excerptWillDo func(i int) bool) iter.Seq2[int, Step] {
	return func(yield func(int, Step) bool) {
		var value tree.Map
		var draft tree.Draft
		for i, step := range steps {
			switch {
			case step.isExcerpt && excerptWillDo(i):
				value = draft.Apply(value, step.delta)
			case step.isPacked:
				draft.Freeze()
				step = Step{Mutation: step.Mutation, FromSecret: step.FromSecret, Before: value, After: draft.Apply(value, step.delta)}
				draft.Freeze()
				value = step.After
			default:
				value = step.After
			}
			if !yield(i, step) {
				return
			}
		}
	}
}

// versionAfter returns the whole object as one of its steps left it.
func versionAfter(steps []Step, last int) (value tree.Map) {
	for _, step := range replay(steps[:last+1], func(i int) bool { return i < last }) {
		value = step.After
	}
	return value
}

// unpacked returns the steps, each with the whole object as its Before and After.
func unpacked(steps []Step) []Step {
	if len(steps) <= wholeSteps {
		return steps
	}
	whole := slices.Clone(steps)
	for i, step := range replay(steps, func(int) bool { return false }) {
		whole[i] = step
	}
	return whole
}

// byMutation yields one step for all that each mutation did to an object, or to an excerpt of it.
// FromSecret says whether any of that taints it.
func byMutation(steps []Step) iter.Seq[Step] {
	isFirst := func(i int) bool { return i == 0 || steps[i-1].Mutation != steps[i].Mutation }
	isLast := func(i int) bool { return i+1 == len(steps) || isFirst(i+1) }
	return func(yield func(Step) bool) {
		var joined Step
		for i, step := range replay(steps, func(i int) bool { return isFirst(i) && isLast(i) }) {
			if isFirst(i) {
				joined = Step{Mutation: step.Mutation, Before: step.Before}
			}
			joined.After, joined.FromSecret = step.After, joined.FromSecret || step.taints()
			if isLast(i) && !yield(joined) {
				return
			}
		}
	}
}
