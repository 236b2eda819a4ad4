package pattern

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNeeds(t *testing.T) {
	for text, want := range map[string][]Need{
		"web":            nil,
		".*":             nil,
		"(?i)web.*":      nil,
		"a|.*":           nil,
		".*-12":          {{"-12"}},
		"(a12|b12)":      {{"a12", "b12"}},
		"web-.*-(eu|us)": {{"web-"}, {"-eu", "-us"}},
		"api-.*|.*-db":   {{"api-", "-db"}},
	} {
		p, err := Compile(text)
		require.NoError(t, err)
		assert.Equal(t, want, p.Needs(), text)
	}
}

func TestEveryMatchHoldsEachNeed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(most int, pieces ...string) (text string) {
		for range random.IntN(most + 1) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	checked := 0
	for range 5000 {
		p, _ := Compile(join(7, "a", "b", "ab", ".", "*", "+", "?", "|", "(", ")", "(a|bb)", "(|b)", "[ab]", "[^a]", "{0,2}", "(?i)", "^", "$"))
		needs := p.Needs()
		for range 40 {
			name := join(5, "a", "b", "A")
			for _, need := range needs {
				if p.Matches(name) {
					checked++
					require.True(t, slices.ContainsFunc(need, func(text string) bool { return strings.Contains(name, text) }), "%s on %s", p.Text, name)
				}
			}
		}
	}
	assert.Greater(t, checked, 1000)
}
