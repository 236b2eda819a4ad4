package expr

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/ext"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// orderedFunction gives a map that is walked in key order. No expression can
// spell its name.
const orderedFunction = "@ordered"

// costLimit is far above what a real expression needs, and bounds how much
// memory a runaway one can take.
const costLimit = 20_000_000

// The environments are built on first use, since a run without CEL should not pay for them.
var (
	objectEnv = sync.OnceValues(func() (*cel.Env, error) {
		same := cel.TypeParamType("T")
		return cel.NewEnv(slices.Concat([]cel.EnvOption{
			cel.Variable("cluster", cel.MapType(cel.StringType, cel.StringType)),
			cel.Variable("self", cel.MapType(cel.StringType, cel.DynType)),
			cel.Variable("object", cel.MapType(cel.StringType, cel.DynType)),
			cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.DefaultUTCTimeZone(true),
			ext.Strings(), ext.Lists(), ext.Sets(), ext.Math(), ext.Encoders(), ext.Bindings(), ext.TwoVarComprehensions(),
			cel.Function(orderedFunction, cel.Overload("ordered", []*cel.Type{same}, same, cel.UnaryBinding(ordered))),
		}, boundedStrings())...)
	})
	itemEnv = sync.OnceValues(func() (*cel.Env, error) {
		env, err := objectEnv()
		if err != nil {
			return nil, err
		}
		return env.Extend(cel.Variable("item", cel.MapType(cel.StringType, cel.DynType)))
	})
)

// Expression is a compiled CEL expression. It is safe for concurrent use.
type Expression struct {
	program cel.Program
	loops   bool
	output  types.Kind
}

// CompileCEL compiles an expression over cluster, self, object and, if the
// names include it, item.
func CompileCEL(source string, names []string) (*Expression, *report.Fault) {
	environment := objectEnv
	if slices.Contains(names, "item") {
		environment = itemEnv
	}
	env, err := environment()
	if err != nil {
		return nil, report.AsFault(err)
	}
	e := &Expression{}
	parsed, issues := env.Parse(source)
	if issues.Err() == nil {
		e.loops = adapt(parsed.NativeRep())
		parsed, issues = env.Check(parsed)
	}
	if issues.Err() != nil {
		first := issues.Errors()[0]
		message := strings.TrimSuffix(first.Message, " (in container '')")
		if strings.HasSuffix(message, "reference to 'item'") {
			message += ", which needs at: podSpec or at: containers"
		}
		return nil, report.Faultf("the CEL does not compile: line %d, column %d: %v",
			first.Location.Line(), first.Location.Column()+1, errors.New(message))
	}
	options := []cel.ProgramOption{cel.OptimizeRegex()}
	if e.loops {
		options = append(options, cel.CostLimit(costLimit), cel.InterruptCheckFrequency(256))
	}
	if e.program, err = env.Program(parsed, options...); err != nil {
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

// adapt makes comprehensions walk maps in key order, and lets the two sides of
// a conditional or a + be literals of different shapes, as patches are. It
// reports whether there is any comprehension.
func adapt(a *ast.AST) (loops bool) {
	factory, id := ast.NewExprFactory(), ast.MaxID(a)
	wrap := func(e ast.Expr, function string) {
		id++
		inner := factory.NewUnspecifiedExpr(id)
		inner.SetKindCase(e)
		e.SetKindCase(factory.NewCall(e.ID(), function, inner))
	}
	ast.PostOrderVisit(a.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		switch e.Kind() {
		case ast.ComprehensionKind:
			loops = true
			if over := e.AsComprehension().IterRange(); over.Kind() != ast.ListKind {
				wrap(over, orderedFunction)
			}
		case ast.MapKind:
			for _, entry := range e.AsMap().Entries() {
				if entry := entry.AsMapEntry(); !entry.IsOptional() {
					wrap(entry.Value(), "dyn")
				}
			}
		}
	}))
	return loops
}

// orderedMap hides the map's own ways of being walked, which follow Go's random order.
type orderedMap struct {
	traits.Mapper
	keys []ref.Val
}

func (m orderedMap) Iterator() traits.Iterator {
	return types.NewRefValList(types.DefaultTypeAdapter, m.keys).Iterator()
}

func ordered(v ref.Val) ref.Val {
	m, ok := v.(traits.Mapper)
	if !ok {
		return v
	}
	var keys []ref.Val
	for it := m.Iterator(); it.HasNext() == types.True; {
		keys = append(keys, it.Next())
	}
	slices.SortFunc(keys, func(a, b ref.Val) int {
		if comparer, ok := a.(traits.Comparer); ok && a.Type() == b.Type() {
			order, _ := comparer.Compare(b).(types.Int)
			return int(order)
		}
		return strings.Compare(a.Type().TypeName(), b.Type().TypeName())
	})
	return orderedMap{m, keys}
}

// Evaluate returns the expression's value. A loop ends early if ctx does, but
// one long call cannot be stopped: the caller must keep its own watch.
func (e *Expression) Evaluate(ctx context.Context, variables tree.Map) (any, *report.Fault) {
	var v ref.Val
	var err error
	if e.loops {
		v, _, err = e.program.ContextEval(ctx, variables)
	} else {
		v, _, err = e.program.Eval(variables)
	}
	if err != nil {
		return nil, evaluationFault(err)
	}
	c := converter{budget: report.MaxBuilt}
	result := c.value(v, 0)
	return result, c.fault
}

func evaluationFault(err error) *report.Fault {
	var hint report.Words
	switch limit, isLimit := errors.AsType[report.Limit](err); {
	case isLimit:
		return report.Faultf("%v", limit)
	case strings.Contains(err.Error(), "cost limit exceeded"):
		return report.Faultf("%v", report.Limit(fmt.Sprintf("the expression passed CEL's cost limit of %d", costLimit)))
	case strings.HasPrefix(err.Error(), "no such key"):
		hint = "; test for it with has(a.b), or use a.?b.orValue(…)"
	}
	return report.Faultf("the CEL failed: %v%v", err, hint)
}
