package mutation

import (
	"context"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

func (c *compiler) assert(ctx context.Context) (steps []step) {
	for _, t := range c.texts(ctx) {
		condition, fault := c.compileCEL(t)
		if fault == nil && !condition.MayBeCondition() {
			fault = report.Faultf("the condition must give true or false")
		}
		if fault != nil {
			c.fail(t, fault)
		}
		written := report.OneLine(t.Text, 200)
		isFalse := report.Faultf("this is not true: %v", written)
		if t.Privacy == report.Public { // the author's own text, whatever it has looked up
			isFalse = report.Faultf("this is not true: %v", report.Words(written))
		}
		steps = append(steps, step{privacy: t.Privacy, apply: func(s *scope, value tree.Map) (tree.Map, *report.Fault) {
			result, fault := s.evaluate(condition)
			switch {
			case fault != nil, result == true:
				return value, fault
			case result == false:
				return nil, isFalse
			}
			return nil, report.Faultf("the condition gave %v, not true or false", report.Words(schema.Describe(result)))
		}})
	}
	return steps
}
