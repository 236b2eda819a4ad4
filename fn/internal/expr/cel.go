package expr

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// costLimit is far above what a real expression needs, and bounds how much
// memory a runaway one can take.
const costLimit = 20_000_000

// baseEnv has the functions, and no variable. It is built on first use, since a
// run without CEL should not pay for it.
var baseEnv = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(slices.Concat([]cel.EnvOption{
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.DefaultUTCTimeZone(true), cel.EnableMacroCallTracking(),
		ext.Strings(), ext.Lists(), ext.Sets(), ext.Math(), ext.Encoders(), ext.Bindings(), ext.TwoVarComprehensions(),
	}, internalFunctions(), boundedStrings(), library(), yamlInCEL(), QuantityLibrary())...)
})

// variableTypes are the types of the top-level names. Any other name may hold anything.
var variableTypes = map[string]*cel.Type{
	"cluster": cel.MapType(cel.StringType, cel.StringType),
	"values":  cel.MapType(cel.StringType, cel.DynType),
	"self":    cel.MapType(cel.StringType, cel.DynType),
	"object":  cel.MapType(cel.StringType, cel.DynType),
	"status":  cel.IntType,
	"item":    cel.MapType(cel.StringType, cel.DynType),
}

// environments holds a func() (*cel.Env, error) for each list of names.
var environments sync.Map

func environment(names []string) (*cel.Env, error) {
	get, _ := environments.LoadOrStore(strings.Join(names, ","), sync.OnceValues(func() (*cel.Env, error) {
		env, err := baseEnv()
		if err != nil {
			return nil, err
		}
		var variables []cel.EnvOption
		for _, name := range names {
			t, known := variableTypes[name]
			if !known {
				t = cel.DynType
			}
			variables = append(variables, cel.Variable(name, t))
		}
		return env.Extend(variables...)
	}))
	return get.(func() (*cel.Env, error))()
}

var checking sync.Mutex

// CheckTypes is env.Check, one at a time. When cel-go meets an undeclared name, it
// writes to the environment while other checks may read it.
func CheckTypes(env *cel.Env, parsed *cel.Ast) (*cel.Ast, *cel.Issues) {
	checking.Lock()
	defer checking.Unlock()
	return env.Check(parsed)
}

// Expression is a compiled CEL expression. It is safe for concurrent use.
type Expression struct {
	Reads Reads

	source string
	start  manifest.Position
	names  []string
	adaptation
	program cel.Program
	output  types.Kind
	// values are the last that it was given, and the same without nulls. They may be large, and are the same for every object.
	values atomic.Pointer[cleanedValues]
}

// CompileCEL compiles an expression over some top-level names. start is where
// its first line stands, for messages.
func CompileCEL(source string, start manifest.Position, names []string) (*Expression, *report.Fault) {
	env, err := environment(names)
	if err != nil {
		return nil, report.AsFault(err)
	}
	e := &Expression{source: source, start: start, names: names}
	parsed, issues := env.Parse(source)
	if issues.Err() == nil {
		e.Reads = celReads(ast.NavigateAST(parsed.NativeRep()), names)
		if fault := checkGroups(parsed.NativeRep().Expr()); fault != nil {
			return nil, fault
		}
		e.adaptation = adapt(parsed.NativeRep(), slices.Contains(names, OthersName))
		if e.others {
			e.Reads = append(e.Reads, othersReads...)
		}
		parsed, issues = CheckTypes(env, parsed)
	}
	if issues.Err() != nil {
		return nil, e.compileFault(issues.Errors())
	}
	options := []cel.ProgramOption{cel.OptimizeRegex()}
	if e.loops {
		options = append(options, cel.CostLimit(costLimit), cel.InterruptCheckFrequency(256), cel.CustomDecoratorV2(quickInserts))
	}
	e.program, err = env.Program(parsed, options...)
	if err != nil {
		return nil, report.Faultf("the CEL does not compile: %v", err)
	}
	e.output = parsed.OutputType().Kind()
	return e, nil
}

// MayBeCondition reports whether the expression can give a boolean.
func (e *Expression) MayBeCondition() bool {
	return e.output == types.BoolKind || e.output == types.DynKind
}

// MayBeMap reports whether the expression can give a map, or nothing.
func (e *Expression) MayBeMap() bool {
	return slices.Contains([]types.Kind{types.MapKind, types.DynKind, types.NullTypeKind, types.OpaqueKind}, e.output)
}

// Evaluate returns the expression's value. A loop ends early if ctx does, but
// one long call cannot be stopped: the caller must Watch it.
func (e *Expression) Evaluate(ctx context.Context, variables tree.Map) (any, *report.Fault) {
	variables = e.withoutNulls(variables)
	if others, given := variables[OthersName].(Others); given {
		variables = tree.With(variables, carried{others}, OthersName)
	}
	if e.yaml {
		variables = tree.With(variables, carried{new(originals)}, originalsName)
	}
	var v ref.Val
	var err error
	if e.loops {
		v, _, err = e.program.ContextEval(ctx, variables)
	} else {
		v, _, err = e.program.Eval(variables)
	}
	if err != nil {
		return nil, e.evaluationFault(err, variables)
	}
	c := converter{budget: report.MaxBuilt}
	result := c.value(v, 0)
	return result, c.fault
}
