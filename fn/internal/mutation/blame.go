package mutation

import "github.com/release-fn/release-fn/fn/internal/tree"

// blame finds the mutation that last changed a place.
type blame struct {
	steps    []Step
	versions []*tree.Finder
}

// at returns the last step that changed the value at a path. If firstAppeared is
// set, only a step that made or removed the value counts.
func (b *blame) at(path tree.Path, firstAppeared bool) Step {
	if b.versions == nil {
		for _, step := range b.steps {
			b.versions = append(b.versions, tree.NewFinder(step.Before))
		}
		b.versions = append(b.versions, tree.NewFinder(b.steps[len(b.steps)-1].After))
	}
	for i := len(b.steps) - 1; i > 0; i-- {
		before, had := b.versions[i].Lookup(path)
		after, has := b.versions[i+1].Lookup(path)
		if had != has || !firstAppeared && !tree.Equal(before, after) {
			return b.steps[i]
		}
	}
	return b.steps[0]
}
