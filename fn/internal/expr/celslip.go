package expr

import (
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/release-fn/release-fn/fn/internal/report"
)

// This file refuses CEL that is valid, but cannot do what it looks meant to.

// comparesValueWithLiteral is true of values.a == true, values.a in [1, 2] and their like.
func comparesValueWithLiteral(c ast.CallExpr) bool {
	isLiteral := func(e ast.Expr) bool {
		return e.Kind() == ast.LiteralKind && e.AsLiteral().Type() != types.NullType || e.Kind() == ast.ListKind && c.FunctionName() == operators.In
	}
	isValue := func(e ast.Expr) (found bool) {
		ast.PostOrderVisit(e, ast.NewExprVisitor(func(e ast.Expr) { found = found || e.AsIdent() == "values" }))
		return found
	}
	isEquality := slices.Contains([]string{operators.Equals, operators.NotEquals, operators.In}, c.FunctionName())
	return isEquality && slices.ContainsFunc(c.Args(), isLiteral) && slices.ContainsFunc(c.Args(), isValue)
}

// equality refuses a string and a boolean or number that are spelt alike, which CEL takes to differ.
func equality(a, b ref.Val, operator string) ref.Val {
	isText := func(v ref.Val) bool { return v.Type() == types.StringType }
	if isText(a) != isText(b) && strings.EqualFold(fmt.Sprint(a.Value()), fmt.Sprint(b.Value())) {
		return types.NewErr("this compares values of the types %s and %s that are spelt alike, and those are never equal; give both the same type", a.Type().TypeName(), b.Type().TypeName())
	}
	return types.Bool((a.Equal(b) == types.True) == (operator == operators.Equals))
}

// membership is the operator in, with the same refusal for the elements of a list.
func membership(v, in ref.Val) ref.Val {
	container, isContainer := in.(traits.Container)
	if !isContainer {
		return types.NewErr("in needs a list or a map, not %s", in.Type().TypeName())
	}
	list, isList := in.(traits.Lister)
	found := container.Contains(v)
	if found != types.False || !isList {
		return found
	}
	for it := list.Iterator(); found == types.False && it.HasNext() == types.True; {
		found = equality(v, it.Next(), operators.Equals)
	}
	return found
}

// checkGroups refuses $1 in a literal replacement of regex.replace, which would stay as text.
func checkGroups(e ast.Expr) (fault *report.Fault) {
	literal := func(e ast.Expr) string {
		if e.Kind() != ast.LiteralKind {
			return ""
		}
		text, _ := e.AsLiteral().Value().(string)
		return text
	}
	ast.PostOrderVisit(e, ast.NewExprVisitor(func(e ast.Expr) {
		call := e.AsCall()
		if call.FunctionName() != "replace" || call.Target().AsIdent() != "regex" || len(call.Args()) < 3 {
			return
		}
		replacement := literal(call.Args()[2])
		hasDollar := strings.Contains(replacement, "$1") || strings.Contains(replacement, "${1}")
		if hasDollar && strings.Contains(literal(call.Args()[1]), "(") && !strings.Contains(replacement, `\`) {
			fault = report.Faultf(`regex.replace takes $1 as text; its groups are written r"\1", and that text "$" + "1"`)
		}
	}))
	return fault
}
