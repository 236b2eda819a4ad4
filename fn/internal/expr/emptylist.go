package expr

import (
	"bytes"
	"slices"
	"strings"
	"text/template/parse"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// An empty list that the author wrote says that a field is to be emptied. One that a
// loop, a filter or a value leaves may be a mistake. This file tells the two apart.

// WritesEmptyList reports whether the template's own text gave [] for a key of that name.
func (o Output) WritesEmptyList(key string) bool {
	skeletons, _ := o.skeletons() // they have been read as documents
	return !slices.Contains(o.template.openedLists, key) && hasEmptyList(skeletons, key)
}

func hasEmptyList(v any, key string) bool {
	for name, child := range tree.At[tree.Map](v) {
		list, isList := child.([]any)
		if (name == key || strings.Contains(name, markerOpen)) && isList && len(list) == 0 || hasEmptyList(child, key) {
			return true
		}
	}
	return slices.ContainsFunc(tree.At[[]any](v), func(element any) bool { return hasEmptyList(element, key) })
}

// openedLists returns the keys whose list the text opens, and a control action then fills: key: [{{ range … }}].
func openedLists(list *parse.ListNode) (keys []string) {
	if list == nil {
		return nil
	}
	var before []byte
	for _, node := range list.Nodes {
		var branch *parse.BranchNode
		switch node := node.(type) {
		case *parse.TextNode:
			before = node.Text
		case *parse.IfNode:
			branch = &node.BranchNode
		case *parse.RangeNode:
			branch = &node.BranchNode
		case *parse.WithNode:
			branch = &node.BranchNode
		case *parse.TemplateNode:
			branch = &parse.BranchNode{}
		}
		if branch == nil {
			continue
		}
		keys = slices.Concat(keys, openedLists(branch.List), openedLists(branch.ElseList))
		line := bytes.TrimSpace(before)
		if comment := bytes.LastIndex(line, []byte(" #")); comment > bytes.LastIndexByte(line, '\n') {
			line = bytes.TrimSpace(line[:comment])
		}
		line, opens := bytes.CutSuffix(line, []byte("["))
		if opens {
			line = bytes.TrimRight(line, ":'\" \r\n")
			keys = append(keys, string(line[bytes.LastIndexAny(line, " \n{,'\"")+1:]))
		}
	}
	return keys
}

// WritesEmptyList reports whether a map in the expression has [] for a key of that name, or as a branch of its value.
func (e *Expression) WritesEmptyList(key string) bool {
	return slices.Contains(e.emptied, key) || slices.Contains(e.emptied, anyKey)
}

// anyKey stands for a key that is computed.
const anyKey = "\x00"

func emptiedKeys(e ast.Expr) (keys []string) {
	ast.PostOrderVisit(e, ast.NewExprVisitor(func(e ast.Expr) {
		for _, entry := range e.AsMap().Entries() {
			if !mayBeEmptyLiteral(entry.AsMapEntry().Value()) {
				continue
			}
			key := anyKey
			if entry.AsMapEntry().Key().Kind() == ast.LiteralKind {
				key, _ = entry.AsMapEntry().Key().AsLiteral().Value().(string)
			}
			keys = append(keys, key)
		}
	}))
	return keys
}

func mayBeEmptyLiteral(e ast.Expr) bool {
	if e.Kind() == ast.CallKind && (e.AsCall().FunctionName() == operators.Conditional || e.AsCall().FunctionName() == "dyn") {
		return slices.ContainsFunc(e.AsCall().Args(), mayBeEmptyLiteral)
	}
	return e.Kind() == ast.ListKind && e.AsList().Size() == 0
}
