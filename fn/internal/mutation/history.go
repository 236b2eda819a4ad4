package mutation

import (
	"iter"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// wholeSteps is how many of an object's steps keep their Before and After. Later
// ones are packed: they keep only a delta, so that thousands of mutations of one
// large map do not each hold a copy of it.
const wholeSteps = 64

// packed returns a step to store in place of one that follows straight on another.
func (s Step) packed() Step {
	return Step{Mutation: s.Mutation, FromSecret: s.taints(), isPacked: true, delta: tree.DeltaOf(s.Before, s.After)}
}

// replay yields all of an object's steps, each with its Before and After.
func replay(steps []Step) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		var value tree.Map
		for _, step := range steps {
			if step.isPacked {
				step.Before, step.After, step.isPacked = value, step.delta.Apply(value), false
			}
			value = step.After
			if !yield(step) {
				return
			}
		}
	}
}

// unpacked returns what replay yields.
func unpacked(steps []Step) []Step {
	if len(steps) <= wholeSteps {
		return steps
	}
	return slices.Collect(replay(steps))
}

// byMutation yields one step for all that each mutation did to an object.
// FromSecret says whether any of that taints it.
func byMutation(steps []Step) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		var joined Step
		i := 0
		for step := range replay(steps) {
			if i == 0 || steps[i-1].Mutation != step.Mutation {
				joined = Step{Mutation: step.Mutation, Before: step.Before}
			}
			joined.After, joined.FromSecret = step.After, joined.FromSecret || step.taints()
			i++
			isLast := i == len(steps) || steps[i].Mutation != step.Mutation
			if isLast && !yield(joined) {
				return
			}
		}
	}
}
