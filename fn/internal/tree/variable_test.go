package tree

import "testing"

func TestVariables(t *testing.T) {
	for _, c := range []struct {
		value        any
		wholly, held bool
	}{
		{"${A}", true, true},
		{"${A:=${B}}", true, true},
		{"${A}-${B}", false, true},
		{"web:${TAG}", false, true},
		{"$(A)", false, true},
		{"${A", false, false},
		{"$A", false, false},
		{3, false, false},
	} {
		if IsVariable(c.value) != c.wholly || HoldsVariable(c.value) != c.held {
			t.Errorf("%v: IsVariable is %v and HoldsVariable is %v", c.value, IsVariable(c.value), HoldsVariable(c.value))
		}
	}
}
