package expr

import (
	"regexp"
	"slices"
	"sync"
	"text/template/parse"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
)

// An empty list that the author wrote says that a list is to be emptied. One that a
// loop or a filter leaves may be a mistake. This file tells the two apart.

// emptyList finds [] in a line of YAML, before any comment.
var emptyList = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[^#\n]*\[\s*\]`) })

// hasEmptyList looks at the text between a template's actions.
func hasEmptyList(list *parse.ListNode) bool {
	return list != nil && slices.ContainsFunc(list.Nodes, func(node parse.Node) bool {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.TextNode:
			return slices.Contains(node.Text, '[') && emptyList().Match(node.Text)
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		}
		return hasEmptyList(branch.List) || hasEmptyList(branch.ElseList)
	})
}

func writesEmptyList(e ast.Expr) (found bool) {
	ast.PostOrderVisit(e, ast.NewExprVisitor(func(e ast.Expr) {
		found = found || e.Kind() == ast.MapKind && slices.ContainsFunc(e.AsMap().Entries(), func(entry ast.EntryExpr) bool {
			return mayBeEmptyLiteral(entry.AsMapEntry().Value())
		})
	}))
	return found
}

func mayBeEmptyLiteral(e ast.Expr) bool {
	if e.Kind() == ast.CallKind && (e.AsCall().FunctionName() == operators.Conditional || e.AsCall().FunctionName() == "dyn") {
		return slices.ContainsFunc(e.AsCall().Args(), mayBeEmptyLiteral)
	}
	return e.Kind() == ast.ListKind && e.AsList().Size() == 0
}
