package mutation

import (
	"strings"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// parseTemplate parses a template of the mutation, and notes what it reads.
func (c *compiler) parseTemplate(text string) (*expr.Template, *report.Fault) {
	t, fault := expr.ParseTemplate(text, c.names)
	if fault != nil {
		return nil, fault
	}
	t.AllowMissing = c.entry.allows(report.MissingKey)
	c.reads = append(c.reads, t.Reads...)
	return t, nil
}

// compileCEL compiles an expression of the mutation, and notes what it reads.
func (c *compiler) compileCEL(t text) (*expr.Expression, *report.Fault) {
	start := manifest.Position{File: t.Name, Line: 1}
	if t.Name == "" {
		start = c.owner.Position(c.path.Child(t.path...)...)
		if strings.Contains(t.Text, "\n") {
			start.Line++ // a block starts on the line after its |
		}
	}
	e, fault := expr.CompileCEL(t.Text, start, c.names)
	if fault == nil {
		c.reads = append(c.reads, e.Reads...)
	}
	return e, fault
}
