package mutation

import (
	"context"
	"strconv"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/patch"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// operation is a JSON patch operation whose paths and value may be templates.
type operation struct {
	patch.Operation
	path, from *expr.Template
	// value is set if it holds templates. They stand in it as *expr.Template,
	// and a map that has one is a []templatedField.
	value any
}

type templatedField struct{ key, value any }

func (c *compiler) jsonPatch(ctx context.Context) (steps []step) {
	if len(c.Patches) == 0 && c.From == nil {
		c.failf(nil, "a jsonPatch needs patches or from")
	}
	if len(c.Patches) > 0 {
		steps = append(steps, c.operations(c.Patches, report.Public, func(fault *report.Fault) {
			c.failf(tree.Path{"patches"}.Child(fault.Path...), "%v", report.Faultf(fault.Format, fault.Args...))
		}))
	}
	if c.From == nil {
		return steps
	}
	t, ok := c.read(ctx, *c.From, "from")
	if !ok {
		return steps
	}
	docs, err := manifest.Documents(t.File)
	if err != nil {
		c.fail(t, err)
	}
	for _, doc := range docs {
		fail := func(fault *report.Fault) {
			c.fail(t, report.Faultf("line %d: %v", doc.PositionOf(fault.Path).Line, report.Faultf(fault.Format, fault.Args...)))
		}
		var operations []schema.Operation
		for _, p := range schema.Decode(doc.Value, &operations) {
			fail(report.Faultf("%v", p.Message).Under(p.Path...))
		}
		steps = append(steps, c.operations(operations, t.Privacy, fail))
	}
	return steps
}

func (c *compiler) operations(given []schema.Operation, privacy report.Privacy, fail func(*report.Fault)) step {
	operations := make([]operation, len(given))
	for i, op := range given {
		operations[i] = c.operation(op, func(fault *report.Fault) { fail(fault.Under(strconv.Itoa(i))) })
	}
	return step{privacy: privacy, apply: func(s *scope, value tree.Map) (tree.Map, *report.Fault) {
		patcher := patch.Patcher{Value: value, Type: s.site.typ}
		for i := range operations {
			if fault := operations[i].apply(s, &patcher); fault != nil {
				return nil, fault
			}
		}
		if result, isMap := patcher.Value.(tree.Map); isMap {
			return result, nil
		}
		return nil, report.Faultf("the patch leaves %v in place of a map", report.Words(schema.Describe(patcher.Value)))
	}}
}

func (c *compiler) operation(given schema.Operation, fail func(*report.Fault)) operation {
	op := operation{Operation: patch.Operation{
		Op: given.Op, Optional: given.Optional, CreateParents: given.CreateParents, IfAbsent: given.IfAbsent,
		Value: func(*schema.Type, any) any { return given.Value.V },
	}}
	takesValue := given.Op == "add" || given.Op == "replace" || given.Op == "test"
	takesFrom := given.Op == "move" || given.Op == "copy"
	switch {
	case takesValue && !given.Value.Given:
		fail(report.Faultf("%v needs a value", report.Words(given.Op)))
	case takesFrom && given.From == nil:
		fail(report.Faultf("%v needs from", report.Words(given.Op)))
	case given.Op != "add" && (given.CreateParents || given.IfAbsent):
		fail(report.Faultf("createParents and ifAbsent are for add alone"))
	}
	template := func(text string, field string) *expr.Template {
		if !expr.IsTemplate(text) || c.Template != nil && !*c.Template {
			return nil
		}
		t, fault := expr.ParseTemplate(text, c.names)
		if fault != nil {
			fail(report.Faultf("%v, or set template: false", fault).Under(field))
		}
		return t
	}
	path := func(text *string, field string) (tree.Path, *expr.Template) {
		if text == nil {
			return nil, nil
		}
		c.note(*text)
		if t := template(*text, field); t != nil {
			return nil, t
		}
		parsed, err := tree.ParsePath(*text)
		if err != nil {
			fail(report.Faultf("%v", report.Words(err.Error())).Under(field))
		}
		return parsed, nil
	}
	if op.Path, op.path = path(given.Path, "path"); takesFrom {
		op.From, op.from = path(given.From, "from")
	}
	if v, templated := withTemplates(given.Value.V, func(text string) *expr.Template { return template(text, "value") }); templated {
		op.value = v
	}
	return op
}

// withTemplates returns v with its templates parsed, and whether it has any.
func withTemplates(v any, parse func(string) *expr.Template) (any, bool) {
	found := false
	each := func(v any) any {
		v, templated := withTemplates(v, parse)
		found = found || templated
		return v
	}
	var parsed any
	switch v := v.(type) {
	case string:
		if t := parse(v); t != nil {
			return t, true
		}
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = each(element)
		}
		parsed = list
	case tree.Map:
		var fields []templatedField
		for _, key := range tree.Keys(v) {
			fields = append(fields, templatedField{each(key), each(v[key])})
		}
		parsed = fields
	}
	if !found {
		return v, false
	}
	return parsed, true
}

func (o *operation) apply(s *scope, patcher *patch.Patcher) *report.Fault {
	if o.path == nil && o.from == nil && o.value == nil {
		return patcher.Edit(o.Operation)
	}
	op, f := o.Operation, &filler{scope: s}
	if o.path != nil {
		op.Path = f.path(o.path)
	}
	if o.from != nil {
		op.From = f.path(o.from)
	}
	if f.fault != nil {
		return f.fault
	}
	if o.value != nil {
		op.Value = func(t *schema.Type, _ any) any { return f.value(o.value, t) }
	}
	fault := patcher.Edit(op)
	if f.fault != nil {
		return f.fault.Under(op.Path...)
	}
	return fault
}

// filler runs the templates of one operation, and keeps the first fault.
type filler struct {
	scope *scope
	fault *report.Fault
}

func (f *filler) execute(t *expr.Template) expr.Output {
	var out expr.Output
	if f.fault == nil {
		out, f.fault = f.scope.execute(t)
	}
	return out
}

// path keeps each printed value within one key, unless it begins the path.
func (f *filler) path(t *expr.Template) tree.Path {
	path, err := tree.ParsePath(f.execute(t).Expand(func(before, value string) string {
		if before == "" {
			return value
		}
		return tree.Escape(value)
	}))
	if err != nil && f.fault == nil {
		f.fault = report.Faultf("the template gave no path: %v", report.Words(err.Error()))
	}
	return path
}

func (f *filler) value(v any, t *schema.Type) any {
	switch v := v.(type) {
	case *expr.Template:
		return f.execute(v).Value(t)
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = f.value(element, t.Element())
		}
		return list
	case []templatedField:
		m := make(tree.Map, len(v))
		for _, field := range v {
			key := tree.Text(f.value(field.key, nil))
			m[key] = f.value(field.value, t.Field(key))
		}
		if len(m) < len(v) && f.fault == nil {
			f.fault = report.Faultf("the templates in the value give one key twice")
		}
		return m
	}
	return v
}
