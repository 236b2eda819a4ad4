package mutation

import (
	"context"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

var errSeveralObjects = report.Faultf("the template gives several objects, which would all be merged into this one; to add objects, use type: create")

func (c *compiler) goTemplate(ctx context.Context) (steps []step) {
	how := c.Merge
	for _, t := range c.texts(ctx) {
		template, fault := c.parseTemplate(t.Text)
		if fault != nil {
			c.fail(t, fault)
		}
		steps = append(steps, step{privacy: t.Privacy, apply: func(s *scope, value tree.Map) (tree.Map, *report.Fault) {
			docs, fault := s.documents(template, value)
			if fault == nil && countObjects(docs) > 1 {
				fault = errSeveralObjects
			}
			for _, doc := range docs {
				if fault == nil && value != nil {
					value, fault = s.merge(value, doc, how)
				}
			}
			return value, fault
		}})
	}
	return steps
}

// countObjects counts the documents that give a kind or a name.
func countObjects(docs []any) (n int) {
	for _, doc := range docs {
		ref := manifest.RefOf(doc)
		if ref.Kind != "" || ref.Name != "" {
			n++
		}
	}
	return n
}

// documents runs a template whose output is YAML to be merged into base.
func (s *scope) documents(t *expr.Template, base tree.Map) ([]any, *report.Fault) {
	out, fault := s.execute(t)
	if fault != nil {
		return nil, fault
	}
	shape, fault := s.shape()
	if fault != nil {
		return nil, fault
	}
	return out.Documents(shape, base)
}
