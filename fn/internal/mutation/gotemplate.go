package mutation

import (
	"context"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func (c *compiler) goTemplate(ctx context.Context) (steps []step) {
	strategic, quiet := c.Merge == "strategic", c.Merge == "replace"
	for _, t := range c.texts(ctx) {
		template, fault := expr.ParseTemplate(t.Text, c.names)
		if fault != nil {
			c.fail(t, fault)
		}
		steps = append(steps, step{privacy: t.Privacy, apply: func(s *scope, value tree.Map) (tree.Map, *report.Fault) {
			docs, fault := s.documents(template, value)
			for _, doc := range docs {
				if fault == nil && value != nil {
					value, fault = s.merge(value, doc, strategic, quiet)
				}
			}
			return value, fault
		}})
	}
	return steps
}

// documents runs a template whose output is YAML to be merged into base.
func (s *scope) documents(t *expr.Template, base tree.Map) ([]any, *report.Fault) {
	out, fault := s.execute(t)
	if fault != nil {
		return nil, fault
	}
	return out.Documents(s.site.typ, base)
}
