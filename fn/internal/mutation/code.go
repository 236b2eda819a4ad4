package mutation

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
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

// refuseUnmarkedTemplate reports whether a document reads our names in an action
// though the mutation does not say that it is a template, which is an error.
func (c *compiler) refuseUnmarkedTemplate(t text) bool {
	if c.Template != nil || !expr.IsTemplate(t.Text) {
		return false
	}
	var written any = t.Text // an action with no quotes around it is no YAML
	if parsed, err := manifest.Patches(t.File, ""); err == nil {
		written = parsed
	}
	if !holdsAction(written, []string{"cluster", "self", "object", "item"}) {
		return false
	}
	c.failf(t.path, "this looks like a template: set template: true to run it, or template: false to keep its {{ }} as text")
	return true
}

// holdsAction reports whether any key or string in v looks like a template of ours.
func holdsAction(v any, names []string) bool {
	switch v := v.(type) {
	case string:
		return expr.LooksLikeTemplate(v, names)
	case []any:
		return slices.ContainsFunc(v, func(element any) bool { return holdsAction(element, names) })
	case tree.Map:
		for key, field := range v {
			if holdsAction(key, names) || holdsAction(field, names) {
				return true
			}
		}
	}
	return false
}
