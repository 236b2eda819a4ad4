package expr

import (
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/schema"
)

// rewriter changes a parse tree so that each key is looked up by _get, each
// action prints through _print, and each loop and call passes _tick.
type rewriter struct {
	names  []string
	isMain bool // and so $ is the context
	fault  *report.Fault
}

func command(function string, args ...parse.Node) *parse.CommandNode {
	return &parse.CommandNode{NodeType: parse.NodeCommand, Args: append([]parse.Node{parse.NewIdentifier(function)}, args...)}
}

func pipeOf(c *parse.CommandNode) *parse.PipeNode {
	return &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{c}}
}

func literal(text string) *parse.StringNode {
	return &parse.StringNode{NodeType: parse.NodeString, Quoted: strconv.Quote(text), Text: text}
}

// body rewrites a list that may run any number of times. atRoot says that dot
// is still the context.
func (r *rewriter) body(list *parse.ListNode, atRoot bool) {
	r.list(list, atRoot)
	if !r.isMain || !atRoot {
		tick := &parse.ActionNode{NodeType: parse.NodeAction, Pipe: pipeOf(command("_tick"))}
		list.Nodes = slices.Insert(list.Nodes, 0, parse.Node(tick))
	}
}

func (r *rewriter) list(list *parse.ListNode, atRoot bool) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.ActionNode:
			source := n.Pipe.String()
			if r.pipe(n.Pipe, atRoot); len(n.Pipe.Decl) == 0 {
				n.Pipe.Cmds = append(n.Pipe.Cmds, command("_print", literal(source)))
			}
		case *parse.IfNode:
			r.branch(&n.BranchNode, atRoot)
			r.list(n.List, atRoot)
		case *parse.WithNode:
			r.branch(&n.BranchNode, atRoot)
			r.list(n.List, false)
		case *parse.RangeNode:
			r.branch(&n.BranchNode, atRoot)
			r.body(n.List, false)
		case *parse.TemplateNode:
			r.pipe(n.Pipe, atRoot)
		}
	}
}

func (r *rewriter) branch(n *parse.BranchNode, atRoot bool) {
	r.pipe(n.Pipe, atRoot)
	r.list(n.ElseList, atRoot)
}

func (r *rewriter) pipe(pipe *parse.PipeNode, atRoot bool) {
	if pipe == nil {
		return
	}
	for _, c := range pipe.Cmds {
		for i, arg := range c.Args {
			c.Args[i] = r.argument(arg, atRoot)
		}
	}
}

func (r *rewriter) argument(node parse.Node, atRoot bool) parse.Node {
	var base parse.Node
	var keys []string
	source := node.String()
	switch n := node.(type) {
	case *parse.PipeNode:
		r.pipe(n, atRoot)
	case *parse.FieldNode:
		base, keys = &parse.DotNode{NodeType: parse.NodeDot}, n.Ident
	case *parse.VariableNode:
		base, keys = &parse.VariableNode{NodeType: parse.NodeVariable, Ident: n.Ident[:1]}, n.Ident[1:]
		atRoot = r.isMain && n.Ident[0] == "$"
	case *parse.ChainNode:
		base, keys, atRoot = r.argument(n.Node, atRoot), n.Field, false
	}
	if len(keys) == 0 {
		return node
	}
	if atRoot && !slices.Contains(r.names, keys[0]) && r.fault == nil {
		r.fault = report.Faultf("the template uses .%v, but the names here are .%v%v"+escapeHint,
			keys[0], report.Words(strings.Join(r.names, ", .")), schema.Suggest(keys[0], r.names))
	}
	get := command("_get", literal(source), base, literal(strings.Join(keys, ".")))
	get.Pos = node.Position()
	return pipeOf(get)
}
