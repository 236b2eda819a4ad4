package mutation

import (
	"context"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func (c *compiler) celTransform(ctx context.Context) (steps []step) {
	how := c.Merge
	for _, t := range c.texts(ctx) {
		if strings.TrimSpace(t.Text) == "" {
			continue
		}
		expression, fault := c.compileCEL(t)
		if fault == nil && !expression.MayBeMap() {
			fault = report.Faultf(`the CEL must give a map to merge, such as {"spec": {"replicas": 3}}`)
		}
		if fault != nil {
			c.fail(t, fault)
		}
		steps = append(steps, step{privacy: t.Privacy, apply: func(s *scope, value tree.Map) (tree.Map, *report.Fault) {
			result, fault := s.evaluate(expression)
			if fault != nil {
				return nil, fault
			}
			return s.merge(value, result, how)
		}})
	}
	return steps
}
