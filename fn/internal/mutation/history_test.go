package mutation

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

func TestPackedStepsComeBackAsTheyWere(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	key := func() string { return string(rune('a' + random.IntN(3))) }
	values := []any{nil, "text", tree.Map{}, []any{"x"}, tree.Map{"a": int64(1)}}
	s := &subject{value: tree.Map{}}
	var given []Step
	for range 10 * wholeSteps {
		path := []string{key(), key(), key()}[random.IntN(3):]
		after := tree.With(s.value, values[random.IntN(len(values))], path...)
		if random.IntN(5) == 0 {
			after = tree.Without(after, key())
		}
		step := Step{Before: s.value, After: after, FromSecret: random.IntN(2) == 0}
		given = append(given, step)
		s.record(step)
	}
	require.True(t, slices.ContainsFunc(s.steps, func(step Step) bool { return step.After == nil }))
	steps := unpacked(s.steps)
	require.Len(t, steps, len(given))
	for i, step := range steps {
		assert.Equal(t, given[i].Before, step.Before)
		assert.Equal(t, given[i].After, step.After)
		assert.Equal(t, given[i].taints(), step.taints())
	}
}
