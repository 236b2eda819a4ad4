package mutation

import "github.com/release-fn/release-fn/fn/internal/tree"

// blame finds the mutation that last changed a place.
type blame struct {
	steps []Step
	// versions has the object, or an excerpt of it, before and after each step.
	versions []stepVersions
}

type stepVersions struct{ before, after *tree.Finder }

// at returns the mutation that last changed the value at a path. If firstAppeared is
// set, only one that made or removed the value counts.
func (b *blame) at(path tree.Path, firstAppeared bool) *Entry {
	if b.versions == nil {
		for _, step := range replay(b.steps, func(int) bool { return true }) {
			b.versions = append(b.versions, stepVersions{tree.NewFinder(step.Before), tree.NewFinder(step.After)})
		}
	}
	for i := len(b.steps) - 1; i > 0; i-- {
		before, had := b.versions[i].before.Lookup(path)
		after, has := b.versions[i].after.Lookup(path)
		if had != has || !firstAppeared && !tree.Equal(before, after) {
			return b.steps[i].Mutation
		}
	}
	return b.steps[0].Mutation
}
