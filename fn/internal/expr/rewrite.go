package expr

import (
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
)

// rewriter changes a template's parse tree so that our functions see each step:
//
//	_get    looks up a key
//	_need   checks an argument that may not be a missing key
//	_test   checks a value that is tested for truth
//	_print  takes what an action prints
//	_tick   counts the work of a loop's body or a defined template
//
// On the way it notes what the template reads.
type rewriter struct {
	isMain bool // and so $ is the context
	reads  Reads
	others bool // it reads other objects
	// commands counts the commands so far, and dots the uses of dot.
	commands, dots int
}

// takesMissing are the functions that take a missing key as its zero value.
var takesMissing = []string{"and", "or", "not", "default", "required", "index"}

func command(function string, args ...parse.Node) *parse.CommandNode {
	return &parse.CommandNode{NodeType: parse.NodeCommand, Args: append([]parse.Node{parse.NewIdentifier(function)}, args...)}
}

// call returns a call of one of our functions, to stand in the place of a node.
func call(in parse.Node, function string, args ...parse.Node) *parse.PipeNode {
	c := command(function, args...)
	c.Pos = in.Position()
	return &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{c}}
}

func literal(text string) *parse.StringNode {
	return &parse.StringNode{NodeType: parse.NodeString, Quoted: strconv.Quote(text), Text: text}
}

// repeated rewrites a list that may run any number of times.
func (r *rewriter) repeated(list *parse.ListNode) {
	before := r.commands
	r.list(list, false)
	steps := int64(1 + r.commands - before)
	weight := &parse.NumberNode{NodeType: parse.NodeNumber, IsInt: true, Int64: steps, Text: strconv.FormatInt(steps, 10)}
	list.Nodes = slices.Insert(list.Nodes, 0, parse.Node(&parse.ActionNode{NodeType: parse.NodeAction, Pipe: call(list, "_tick", weight)}))
}

// list rewrites the nodes of a list. atRoot says that dot is still the context.
func (r *rewriter) list(list *parse.ListNode, atRoot bool) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.ActionNode:
			source := n.Pipe.String()
			r.pipe(n.Pipe, atRoot)
			if len(n.Pipe.Decl) == 0 {
				n.Pipe.Cmds = append(n.Pipe.Cmds, command("_print", literal(source)))
			}
		case *parse.IfNode:
			test := command("_test", literal(n.Pipe.String()))
			r.branch(&n.BranchNode, atRoot)
			r.list(n.List, atRoot)
			n.Pipe.Cmds = append(n.Pipe.Cmds, test)
		case *parse.WithNode:
			r.with(n, atRoot)
		case *parse.RangeNode:
			r.branch(&n.BranchNode, atRoot)
			r.repeated(n.List)
		case *parse.TemplateNode:
			r.pipe(n.Pipe, atRoot)
		}
	}
}

// with rewrites a with, which is a test for truth only if its value goes unused.
func (r *rewriter) with(n *parse.WithNode, atRoot bool) {
	test := command("_test", literal(n.Pipe.String()))
	r.branch(&n.BranchNode, atRoot)
	before := r.dots
	r.list(n.List, false)
	if r.dots == before && len(n.Pipe.Decl) == 0 {
		n.Pipe.Cmds = append(n.Pipe.Cmds, test)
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
	var commands []*parse.CommandNode
	previous := ""
	for i, c := range pipe.Cmds {
		source, function := c.String(), ""
		if name, isCall := c.Args[0].(*parse.IdentifierNode); isCall {
			function = name.Ident
		}
		switch {
		case i > 0 && function == "not":
			commands = append(commands, command("_test", literal(previous)))
		case i > 0 && !slices.Contains(takesMissing, function):
			commands = append(commands, command("_need"))
		}
		r.command(c, function, atRoot)
		commands, previous = append(commands, c), source
	}
	pipe.Cmds = commands
}

func (r *rewriter) command(c *parse.CommandNode, function string, atRoot bool) {
	r.commands += len(c.Args)
	r.others = r.others || slices.Contains(othersFunctions, function)
	if function == "" {
		c.Args[0] = r.argument(c.Args[0], nil, atRoot)
	}
	for i := 1; i < len(c.Args); i++ {
		written, rest := c.Args[i], c.Args[i+1:]
		source := written.String()
		var indexes []string
		if function == "index" && i == 1 {
			indexes = literalKeys(rest)
		}
		arg := r.argument(written, indexes, atRoot)
		switch {
		case function == "not", function == "and" && len(rest) > 0 && !guards(source, rest):
			arg = call(written, "_test", literal(source), arg)
		case function == "index" && i > 1, !slices.Contains(takesMissing, function) && mayBeMissing(written):
			arg = call(written, "_need", arg)
		}
		c.Args[i] = arg
	}
}

func mayBeMissing(n parse.Node) bool {
	return !slices.Contains([]parse.NodeType{parse.NodeString, parse.NodeNumber, parse.NodeBool, parse.NodeNil}, n.Type())
}

// guards reports whether a later argument of an and passes a value to a
// function, as in: and .a (eq .a "true"). The and then asks only if it is there.
func guards(source string, later []parse.Node) bool {
	return slices.ContainsFunc(later, func(n parse.Node) bool {
		pipe, isPipe := n.(*parse.PipeNode)
		return isPipe && slices.ContainsFunc(pipe.Cmds[0].Args, func(arg parse.Node) bool { return arg.String() == source })
	})
}

// literalKeys returns the strings that the arguments start with.
func literalKeys(args []parse.Node) (keys []string) {
	for _, arg := range args {
		text, isString := arg.(*parse.StringNode)
		if !isString {
			break
		}
		keys = append(keys, text.Text)
	}
	return keys
}

// argument rewrites one operand. indexes are the keys that index then looks up in it.
func (r *rewriter) argument(node parse.Node, indexes []string, atRoot bool) parse.Node {
	var base parse.Node
	var keys []string
	source := node.String()
	switch n := node.(type) {
	case *parse.DotNode:
		r.dots++
	case *parse.FieldNode:
		r.dots++
		base, keys = &parse.DotNode{NodeType: parse.NodeDot}, n.Ident
	case *parse.VariableNode:
		base, keys = &parse.VariableNode{NodeType: parse.NodeVariable, Ident: n.Ident[:1]}, n.Ident[1:]
		atRoot = r.isMain && n.Ident[0] == "$"
	case *parse.ChainNode:
		base, keys, atRoot = r.argument(n.Node, nil, atRoot), n.Field, false
	case *parse.PipeNode:
		r.pipe(n, atRoot)
		return n
	default:
		return node
	}
	if atRoot {
		r.reads = append(r.reads, slices.Concat(keys, indexes))
	}
	if len(keys) == 0 {
		return node
	}
	return call(node, "_get", literal(source), base, literal(strings.Join(keys, ".")))
}
