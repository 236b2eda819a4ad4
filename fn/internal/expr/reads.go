package expr

import (
	"slices"
	"strings"
	"text/template/parse"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
)

// Reads are the parts of its context that a template or expression reads, as its
// parse tree shows them. Each is a list of keys, such as object, spec, replicas,
// and stands for all that is under it. The empty list is the whole context.
type Reads [][]string

func startsWith(keys, prefix []string) bool {
	return len(keys) >= len(prefix) && slices.Equal(keys[:len(prefix)], prefix)
}

// Touches reports whether anything at or under the keys is read.
func (r Reads) Touches(keys ...string) bool {
	return slices.ContainsFunc(r, func(read []string) bool { return startsWith(read, keys) || startsWith(keys, read) })
}

// Except leaves out the reads that stay at or under the keys.
func (r Reads) Except(keys ...string) Reads {
	return slices.DeleteFunc(slices.Clone(r), func(read []string) bool { return startsWith(read, keys) })
}

// Under returns the keys that are read by name directly under some others.
func (r Reads) Under(keys ...string) (names []string) {
	for _, read := range r {
		if len(read) > len(keys) && startsWith(read, keys) {
			names = append(names, read[len(keys)])
		}
	}
	return names
}

// celReads returns what an expression reads of the variables with those names.
func celReads(e ast.NavigableExpr, names []string) (reads Reads) {
	for _, node := range ast.MatchDescendants(e, ast.KindMatcher(ast.IdentKind)) {
		name := strings.TrimPrefix(node.AsIdent(), ".")
		if !slices.Contains(names, name) {
			continue
		}
		keys := []string{name}
		for {
			parent, _ := node.Parent()
			key, selects := selectedKey(parent, node)
			if !selects {
				break
			}
			keys, node = append(keys, key), parent
		}
		reads = append(reads, keys)
	}
	return reads
}

// selectedKey returns the key in operand.key, operand.?key or operand["key"].
func selectedKey(e, operand ast.NavigableExpr) (string, bool) {
	if e == nil {
		return "", false
	}
	if e.Kind() == ast.SelectKind {
		return e.AsSelect().FieldName(), true
	}
	if e.Kind() != ast.CallKind || !slices.Contains([]string{operators.OptSelect, operators.Index, operators.OptIndex}, e.AsCall().FunctionName()) {
		return "", false
	}
	args := e.AsCall().Args()
	if args[0].ID() != operand.ID() || args[1].Kind() != ast.LiteralKind {
		return "", false
	}
	key, isString := args[1].AsLiteral().Value().(string)
	return key, isString
}

// LooksLikeTemplate reports whether text has an action that reads a key of one
// of the names. Each action is parsed alone, since others may be another program's.
func LooksLikeTemplate(text string, names []string) bool {
	for _, rest := range strings.Split(text, "{{")[1:] {
		action, _, closed := strings.Cut(rest, "}}")
		if !closed {
			continue
		}
		action = "{{" + action + "}}"
		for _, whole := range []string{action, action + "{{end}}", "{{if 1}}" + action + "{{end}}"} {
			tree := parse.New("")
			tree.Mode = parse.SkipFuncCheck
			if _, err := tree.Parse(whole, "", "", map[string]*parse.Tree{}); err != nil {
				continue
			}
			r := rewriter{isMain: true}
			r.list(tree.Root, true)
			if slices.ContainsFunc(names, func(name string) bool { return r.reads.Under(name) != nil }) {
				return true
			}
		}
	}
	return false
}
