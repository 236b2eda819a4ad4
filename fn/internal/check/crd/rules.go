package crd

import (
	"slices"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// costLimit is the server's budget for all the rules of one object.
const costLimit = 10_000_000

// rules checks a node's x-kubernetes-validations, as the server does on create.
func (w *walker) rules(node tree.Map, v any) {
	rules := tree.At[[]any](node, "x-kubernetes-validations")
	if len(rules) == 0 || w.skipRules {
		return
	}
	variables := tree.Map{"self": celValue(node, v), "oldSelf": types.OptionalNone}
	before := len(w.found)
	for _, rule := range rules {
		fault := evaluate(rule, variables)
		if fault != nil {
			w.add(tree.At[string](rule, "rule"), fault.Under(fieldPath(tree.At[string](rule, "fieldPath"))...).WithID(report.Invalid))
		}
	}
	// Rules seldom fail, so the reasons not to have run them are looked for only now.
	if len(w.found) > before && (holdsVariable(v) || w.isMalformed(node, v)) {
		w.found = w.found[:before]
	}
}

// isMalformed reports whether any part of v, known or not, is missing or has the wrong type.
func (w *walker) isMalformed(node tree.Map, v any) bool {
	trial := walker{path: slices.Clone(w.path), skipRules: true}
	trial.value(node, v, absent{})
	return slices.ContainsFunc(trial.found, func(found Violation) bool { return found.Rule == "type" || found.Rule == "required" })
}

// evaluate returns nil if a rule holds or cannot be run.
func evaluate(rule any, variables tree.Map) *report.Fault {
	compiled := compile(tree.At[string](rule, "rule"))
	if compiled.program == nil || compiled.readsOldSelf && tree.Get(rule, "optionalOldSelf") != true {
		return nil
	}
	result, _, err := compiled.program.Eval(variables)
	switch {
	case err != nil:
		return report.Faultf("%s (the CRD's rule failed: %v)", message(rule, variables), err)
	case result == types.False:
		return report.Faultf("%s", message(rule, variables))
	}
	return nil
}

// message returns the first that works of a rule's messageExpression, its message and its text.
func message(rule any, variables tree.Map) any {
	source := tree.At[string](rule, "messageExpression")
	if source != "" && compile(source).program != nil {
		result, _, _ := compile(source).program.Eval(variables) // an error is no string
		text, _ := result.(types.String)
		if oneLine(string(text)) != "" {
			return report.Data(oneLine(string(text)))
		}
	}
	text := oneLine(tree.At[string](rule, "message"))
	if text != "" {
		return text
	}
	return "must satisfy the CRD's rule " + oneLine(tree.At[string](rule, "rule"))
}

func oneLine(text string) string { return report.OneLine(text, 600) }

// fieldPath splits a path such as .spec['a.b'].
func fieldPath(text string) []string {
	var tokens []string
	for _, match := range regexpFor(`\.([^.\[]+)|\['([^']*)'\]`).FindAllStringSubmatch(text, -1) {
		tokens = append(tokens, match[1]+match[2])
	}
	return tokens
}

// expression is compiled CEL. It has no program if it does not compile.
type expression struct {
	once         sync.Once
	program      cel.Program
	readsOldSelf bool
}

// expressions holds an *expression for each text. As self has no static type, nodes can share them.
var expressions sync.Map

func compile(source string) *expression {
	cached, _ := expressions.LoadOrStore(source, &expression{})
	e := cached.(*expression)
	e.once.Do(func() {
		env := environment()
		parsed, issues := env.Parse(source)
		if issues.Err() != nil {
			return
		}
		checked, issues := expr.CheckTypes(env, parsed)
		if issues.Err() != nil {
			return
		}
		for _, reference := range checked.NativeRep().ReferenceMap() {
			e.readsOldSelf = e.readsOldSelf || reference.Name == "oldSelf"
		}
		program, err := env.Program(checked, cel.OptimizeRegex(), cel.CostLimit(costLimit))
		if err == nil {
			e.program = program
		}
	})
	return e
}
