package mutation

import (
	"context"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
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
	c.rehearse(t.Reads, false, func(variables tree.Map) *report.Fault {
		_, fault := t.Execute(variables)
		return fault
	})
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
		c.rehearse(e.Reads, slices.Equal(t.path, tree.Path{"target", "when"}), func(variables tree.Map) *report.Fault {
			_, fault := e.Evaluate(context.Background(), variables) // its cost is limited
			return fault
		})
	}
	return e, fault
}

// ofTheCluster finds, in the message of a fault, that its cause is a value and not the object.
var ofTheCluster = lazyregexp.New("(^|`|^\\{\\{ )\\$?\\.?(cluster|values)[.\\[]")

// rehearse runs some code with no real object, and reports a fault that any object would meet.
// If the target has a condition, only that is sure to run.
func (c *compiler) rehearse(reads expr.Reads, isCondition bool, run func(variables tree.Map) *report.Fault) {
	mayNotRun := !isCondition && c.Target != nil && c.Target.When != ""
	if !c.options.Rehearse || c.entry.off || c.From != nil && c.From.Kind == "Secret" || reads.Others() || mayNotRun {
		return
	}
	variables := tree.Clone(c.sources.Variables)
	variables["object"] = tree.Map{"apiVersion": "v1", "kind": "Any", "metadata": tree.Map{"name": "any", "namespace": "any"}}
	variables["item"] = tree.Map{"name": "any", "image": "any"}
	fault := run(variables)
	if fault != nil && (!reads.Touches("object") && !reads.Touches("item") || ofTheCluster().MatchString(fault.Error())) {
		c.failf(nil, "%v", fault)
	}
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
	if !holdsAction(written, []string{"cluster", "values", "self", "object", "item"}) {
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
