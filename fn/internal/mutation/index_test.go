package mutation

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/release-fn/release-fn/fn/internal/pattern"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func TestIndexFindsOneOfManyTargets(t *testing.T) {
	compile := func(text string) pattern.Pattern {
		p, err := pattern.Compile(text)
		require.NoError(t, err)
		return p
	}
	parse := func(text string) labels.Selector {
		selector, err := labels.Parse(text)
		require.NoError(t, err)
		return selector
	}
	entries := tree.Map{"app": "a42", "tier": "web", "k42": "x"}
	s := &subject{
		ref: report.Ref{Kind: "Pod", Name: "svc-42-a42", Namespace: "team-42"}, earlierNames: []string{"old-42"},
		value: tree.Map{"metadata": tree.Map{"labels": entries, "annotations": entries}},
	}
	selectors := []string{"app=a#", "app in (a#,b#)", "k#", "tier=web,k#=x"}
	for _, field := range []struct {
		texts  []string
		target func(text string) *target
	}{
		{[]string{"svc-#-a#", "svc-#-.*", ".*-a#", "(b#|svc-#-a#)", "old-#.*"}, func(text string) *target { return &target{name: compile(text)} }},
		{[]string{".*-#"}, func(text string) *target { return &target{namespace: compile(text)} }},
		{selectors, func(text string) *target { return &target{labels: parse(text)} }},
		{selectors, func(text string) *target { return &target{annotations: parse(text)} }},
	} {
		for _, text := range field.texts {
			rules := make([]*rule, 100)
			for i := range rules {
				rules[i] = &rule{target: field.target(strings.ReplaceAll(text, "#", fmt.Sprintf("%02d", i)))}
			}
			x := newIndex(rules)
			assert.Equal(t, []int{42}, x.candidates(s, 0), text)
		}
	}
}
