package expr

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// The functions that adapt puts in an expression start with this, which no expression can spell.
const internalPrefix = "@fn."

// orderedFunction gives a map that is walked in key order.
const orderedFunction = internalPrefix + "ordered"

// orderings are the operators that order two values, with the outcomes of a comparison that make each true.
var orderings = map[string][]types.Int{
	operators.Less: {-1}, operators.LessEquals: {-1, 0}, operators.Greater: {1}, operators.GreaterEquals: {0, 1},
}

func internalFunctions() []cel.EnvOption {
	same := cel.TypeParamType("T")
	options := []cel.EnvOption{cel.Function(orderedFunction, cel.Overload("ordered", []*cel.Type{same}, same, cel.UnaryBinding(ordered))), writtenEmptyInCEL()}
	for operator, outcomes := range orderings {
		name, binding := internalPrefix+operator, cel.BinaryBinding(func(a, b ref.Val) ref.Val { return order(a, b, outcomes) })
		options = append(options, cel.Function(name, cel.Overload(name, []*cel.Type{cel.DynType, cel.DynType}, cel.BoolType, binding)))
	}
	for _, operator := range []string{operators.Equals, operators.NotEquals} {
		name, binding := internalPrefix+operator, cel.BinaryBinding(func(a, b ref.Val) ref.Val { return equality(a, b, operator) })
		options = append(options, cel.Function(name, cel.Overload(name, []*cel.Type{same, same}, cel.BoolType, binding)))
	}
	in := internalPrefix + operators.In
	options = append(options, cel.Function(in, cel.Overload(in, []*cel.Type{cel.DynType, cel.DynType}, cel.BoolType, cel.BinaryBinding(membership))))
	return append(options, othersInCEL()...)
}

// adaptation is what adapt did to an expression.
type adaptation struct {
	// loops is set if there is any comprehension.
	loops bool
	// others is set if other objects are read.
	others bool
	// yaml is set if fromYaml or toYaml is called.
	yaml bool
	// moved gives the id that each node with a new id had as it was written.
	moved map[int64]int64
}

// adapt makes comprehensions walk maps in key order, has strings of digits
// refused where they are ordered, and lets the two sides of a conditional or a +
// be literals of different shapes, as patches are.
// If other objects may be read, it passes them to the functions that do.
func adapt(a *ast.AST, withOthers bool) adaptation {
	factory, id, done := ast.NewExprFactory(), ast.MaxID(a), adaptation{moved: map[int64]int64{}}
	wrap := func(e ast.Expr, function string) {
		id++
		inner := factory.NewUnspecifiedExpr(id)
		inner.SetKindCase(e)
		e.SetKindCase(factory.NewCall(e.ID(), function, inner))
		done.moved[id] = e.ID()
	}
	// pass makes a variable the first argument of a call.
	pass := func(e ast.Expr, variable string) {
		id++
		args := append([]ast.Expr{factory.NewIdent(id, variable)}, e.AsCall().Args()...)
		e.SetKindCase(factory.NewCall(e.ID(), internalPrefix+e.AsCall().FunctionName(), args...))
	}
	ast.PostOrderVisit(a.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		switch e.Kind() {
		case ast.ComprehensionKind:
			done.loops = true
			if over := e.AsComprehension().IterRange(); over.Kind() != ast.ListKind {
				wrap(over, orderedFunction)
			}
		case ast.MapKind:
			for _, entry := range e.AsMap().Entries() {
				if entry := entry.AsMapEntry(); !entry.IsOptional() {
					markWrittenEmpty(factory, entry.Value())
					wrap(entry.Value(), "dyn")
				}
			}
		case ast.CallKind:
			c := e.AsCall()
			switch {
			case orderings[c.FunctionName()] != nil && !slices.ContainsFunc(c.Args(), isNumberLiteral) || comparesValueWithLiteral(c):
				e.SetKindCase(factory.NewCall(e.ID(), internalPrefix+c.FunctionName(), c.Args()...))
			case c.IsMemberFunction():
			case withOthers && slices.Contains(othersFunctions, c.FunctionName()):
				pass(e, OthersName)
				done.others = true
			case slices.Contains(yamlFunctions, c.FunctionName()):
				pass(e, originalsName)
				done.yaml = true
			}
		}
	}))
	return done
}

func isNumberLiteral(e ast.Expr) bool {
	return e.Kind() == ast.LiteralKind && e.AsLiteral().Type() != types.StringType
}

func order(a, b ref.Val, outcomes []types.Int) ref.Val {
	comparer, ok := a.(traits.Comparer)
	if !ok {
		return types.NewErr("a value of type %s has no order", a.Type().TypeName())
	}
	if fault := checkOrderable(a.Value(), b.Value(), "int(cluster.nodes) > 9"); fault != nil {
		return types.WrapErr(fault)
	}
	outcome, ok := comparer.Compare(b).(types.Int)
	if !ok {
		return types.NewErr("the types %s and %s cannot be compared", a.Type().TypeName(), b.Type().TypeName())
	}
	return types.Bool(slices.Contains(outcomes, outcome))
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
		comparer, ok := a.(traits.Comparer)
		if ok && a.Type() == b.Type() {
			order, _ := comparer.Compare(b).(types.Int)
			return int(order)
		}
		return strings.Compare(a.Type().TypeName(), b.Type().TypeName())
	})
	return orderedMap{m, keys}
}

// carried takes a Go value to the functions that adapt gives it to, as their first argument.
type carried struct{ value any }

var carriedType = types.NewOpaqueType("carried")

func (carried) ConvertToNative(reflect.Type) (any, error) { return nil, errors.ErrUnsupported }
func (carried) ConvertToType(ref.Type) ref.Val            { return types.NoSuchOverloadErr() }
func (carried) Equal(ref.Val) ref.Val                     { return types.False }
func (carried) Type() ref.Type                            { return carriedType }
func (c carried) Value() any                              { return c.value }
