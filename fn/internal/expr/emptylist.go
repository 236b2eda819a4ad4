package expr

import (
	"bytes"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// An empty list that the author wrote says that a field is to be emptied. One that a
// loop, a filter or a value leaves may be a mistake. This file tells the two apart,
// so that the second can be marked with tree.Computed.

// appendPiece adds a piece to a template's output. If one piece opens a list and
// the next closes it, the actions between them gave no element, as in [{{ range … }}…{{ end }}].
// It then puts the marker of an empty text between the two.
func (r *run) appendPiece(piece []byte) {
	rest := skipBlanks(piece)
	if len(rest) == 0 {
		r.out = append(r.out, piece...)
		return
	}
	r.out = append(r.out, piece[:len(piece)-len(rest)]...)
	if r.listIsOpen && rest[0] == ']' {
		r.out = append(r.out, r.marker(printed{isNoElement: true})...)
	}
	r.out = append(r.out, rest...)
	bracket := bytes.LastIndexByte(rest, '[')
	r.listIsOpen = bracket >= 0 && len(skipBlanks(rest[bracket+1:])) == 0
}

// skipBlanks returns text without the white space and the comment lines that start it.
func skipBlanks(text []byte) []byte {
	for {
		text = bytes.TrimLeft(text, " \t\r\n")
		if len(text) == 0 || text[0] != '#' {
			return text
		}
		_, after, hasEnd := bytes.Cut(text, []byte("\n"))
		if !hasEnd {
			return text
		}
		text = after
	}
}

// isNoElement reports whether an unquoted scalar is only the marker that appendPiece put in.
func (o Output) isNoElement(scalar string) bool {
	before, p, after, _ := o.next(scalar)
	return p.isNoElement && before == "" && after == ""
}

// writtenEmptyFunction gives writtenEmpty. It takes the place of a [] that is the value of a key.
const writtenEmptyFunction = internalPrefix + "empty"

var writtenEmpty ref.Val = types.NewRefValList(types.DefaultTypeAdapter, nil)

func writtenEmptyInCEL() cel.EnvOption {
	return cel.Function(writtenEmptyFunction, cel.Overload("written_empty", nil, cel.ListType(cel.DynType),
		cel.FunctionBinding(func(...ref.Val) ref.Val { return writtenEmpty })))
}

// markWrittenEmpty replaces the value of a key if it is [], or the branches of it that are.
func markWrittenEmpty(factory ast.ExprFactory, e ast.Expr) {
	switch {
	case e.Kind() == ast.ListKind && e.AsList().Size() == 0:
		e.SetKindCase(factory.NewCall(e.ID(), writtenEmptyFunction))
	case e.Kind() == ast.CallKind && (e.AsCall().FunctionName() == operators.Conditional || e.AsCall().FunctionName() == "dyn"):
		for _, branch := range e.AsCall().Args() {
			markWrittenEmpty(factory, branch)
		}
	}
}
