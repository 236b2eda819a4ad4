package mutation

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/merge"
	"github.com/release-fn/release-fn/fn/internal/patch"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// operation is a JSON patch operation whose paths and value may be templates.
type operation struct {
	patch.Operation
	path, from, pattern *expr.Template
	// value and was are set if they hold templates. Those stand in them as
	// *expr.Template, and a map that has one is a []templatedField.
	value, was any
	// replacement is the value of a substitute, as it was written.
	replacement string
	// reads is what all of its templates read.
	reads expr.Reads
}

type operationList []operation

type templatedField struct{ key, value any }

func (c *compiler) jsonPatch(ctx context.Context) (steps []step) {
	if len(c.Patches) == 0 && c.From == nil {
		c.failf(nil, "a jsonPatch needs patches or from")
	}
	if len(c.Patches) > 0 {
		written := spelling{c.owner, c.path.Child("patches")}
		steps = append(steps, c.operations(c.Patches, written, report.Public, func(fault *report.Fault) {
			c.failf(tree.Path{"patches"}.Child(fault.Path...), "%s", fault.Cause().Text(c.writtenPrivacy()))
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
			c.fail(t, report.Faultf("line %d: %v", doc.PositionOf(fault.Path).Line, fault.Cause()))
		}
		for _, fault := range doc.Misread(nil) {
			fail(fault)
		}
		var operations []schema.Operation
		for _, p := range schema.Decode(doc.Value, &operations) {
			fail(report.Faultf("%v", p.Message).Under(p.Path...))
		}
		steps = append(steps, c.operations(operations, spelling{of: doc}, t.Privacy, fail))
	}
	return steps
}

// operations compiles a list of operations.
func (c *compiler) operations(given []schema.Operation, written spelling, privacy report.Privacy, fail func(*report.Fault)) step {
	operations := make(operationList, len(given))
	for i, op := range given {
		index := strconv.Itoa(i)
		operations[i] = c.operation(op, func(fault *report.Fault) { fail(fault.Under(index)) })
		if fault := written.check(index, op.Value, operations[i].Path.Last()); fault != nil {
			fail(fault.Under(index, "value"))
		}
		operations[i].Spelt = written.spelt(index, op.Value)
	}
	printsValues := slices.ContainsFunc(operations, func(op operation) bool { return op.value != nil || op.was != nil })
	return step{privacy: privacy, reach: reachOfOperations(operations), apply: func(s *scope, value tree.Map) (tree.Map, *report.Fault) {
		patcher := patch.Patcher{Value: value, Type: s.site.typ}
		if printsValues {
			shape, fault := s.shape()
			if fault != nil {
				return nil, fault
			}
			patcher.Declared = cmp.Or(shape.Declared[1], shape.Declared[2])
		}
		for i := range operations {
			if fault := operations[i].apply(s, &patcher); fault != nil {
				return nil, fault
			}
		}
		if fault := patcher.Close(); fault != nil {
			return nil, fault
		}
		s.current = tree.At[tree.Map](patcher.Value)
		if s.current == nil {
			return nil, report.Faultf("the patch leaves %v in place of a map", report.Words(schema.Describe(patcher.Value)))
		}
		for _, o := range patcher.Overwritten {
			s.noteReplaced(merge.Replacement(o), fixAdd)
		}
		return s.current, nil
	}}
}

func (c *compiler) operation(given schema.Operation, fail func(*report.Fault)) operation {
	op := operation{
		Op: given.Op, Optional: given.Optional, CreateParents: given.CreateParents, IfAbsent: given.IfAbsent,
		Value: func(*kube.Type, any) any { return given.Value.V },
	}
	if given.Was.Given {
		op.Was = func(*kube.Type, any) any { return given.Was.V }
	}
	takesValue := given.Op == "add" || given.Op == "replace" || given.Op == "test" || given.Op == "substitute"
	takesFrom := given.Op == "move" || given.Op == "copy"
	c.transfers = c.transfers || takesFrom
	switch {
	case given.Op == "test" && given.Was.Given:
		fail(report.Faultf("test compares with value, and takes no was"))
	case takesValue && !given.Value.Given:
		fail(report.Faultf("%v needs a value", report.Words(given.Op)))
	case takesFrom && given.From == nil:
		fail(report.Faultf("%v needs from", report.Words(given.Op)))
	case given.Op != "add" && (given.CreateParents || given.IfAbsent):
		fail(report.Faultf("createParents and ifAbsent are for add alone"))
	case given.Op != "substitute" && given.Pattern != "":
		fail(report.Faultf("pattern is for substitute alone"))
	}
	template := func(text string, field string) *expr.Template {
		if !expr.IsTemplate(text) || c.Template != nil && !*c.Template {
			return nil
		}
		t, fault := c.parseTemplate(text)
		if fault != nil {
			fail(report.Faultf("%v, or set template: false", fault).Under(field))
			return t
		}
		op.reads = append(op.reads, t.Reads...)
		return t
	}
	path := func(text *string, field string) (tree.Path, *expr.Template) {
		if text == nil {
			return nil, nil
		}
		if t := template(*text, field); t != nil {
			return nil, t
		}
		parsed, err := tree.ParsePath(*text)
		if err != nil {
			fail(report.Faultf("%v", report.Words(err.Error())).Under(field))
		}
		return parsed, nil
	}
	value := func(v any, field string) any {
		if parsed, templated := withTemplates(v, func(text string) *expr.Template { return template(text, field) }); templated {
			return parsed
		}
		return nil
	}
	op.Path, op.path = path(given.Path, "path")
	if takesFrom {
		op.From, op.from = path(given.From, "from")
	}
	op.value, op.was = value(given.Value.V, "value"), value(given.Was.V, "was")
	if given.Op == "substitute" {
		op.pattern = template(given.Pattern, "pattern")
		if fault := op.compileSubstitution(given); fault != nil {
			fail(fault)
		}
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
