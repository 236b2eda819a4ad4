package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/parser"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// part returns the line and the text of the node with an id. If there is no such
// node, it returns the line given and what stands on it.
func (e *Expression) part(id int64, line int) (place, text string) {
	if written, moved := e.moved[id]; moved {
		id = written
	}
	env, _ := environment(e.names) // the expression was parsed in it
	if parsed, issues := env.Parse(e.source); issues.Err() == nil {
		written := parsed.NativeRep()
		for _, node := range ast.MatchDescendants(ast.NavigateAST(written), func(n ast.NavigableExpr) bool { return n.ID() == id }) {
			text, _ = parser.Unparse(node, written.SourceInfo(), parser.WrapOnColumn(1<<20))
			line = max(line, written.SourceInfo().GetStartLocation(id).Line())
		}
	}
	lines := strings.Split(e.source, "\n")
	line = min(max(line, 1), len(lines))
	if text == "" {
		text = strings.TrimSpace(lines[line-1])
	}
	at := e.start
	at.Line = max(at.Line, 1) + line - 1
	return at.String(), report.Shorten(text, 120)
}

func (e *Expression) compileFault(issues []*cel.Error) *report.Fault {
	// An issue that names the type !error! only follows from another.
	first := issues[max(0, slices.IndexFunc(issues, func(issue *cel.Error) bool { return !strings.Contains(issue.Message, "!error!") }))]
	message := strings.NewReplacer(" (in container '')", "", "!error!", "dyn", internalPrefix, "").Replace(first.Message)
	if strings.Contains(first.Message, internalPrefix) {
		message = strings.Replace(message, "'(dyn, ", "'(", 1) // the argument that adapt has added
	}
	undeclared, _ := strings.CutPrefix(message, "undeclared reference to '")
	near := schema.Suggest(strings.TrimSuffix(undeclared, "'"), slices.Concat(e.names, othersFunctions))
	switch {
	case strings.HasPrefix(message, "undeclared reference to 'item'"):
		message += ", which only a mutation with at has"
	case LooksLikeTemplate(e.source, e.names):
		message += "; CEL is not a template, so write cluster.name with no {{ }}"
	case near != "":
		message += near
	case strings.Contains(message, "applied to '(string, int)'"), strings.Contains(message, "applied to '(int, string)'"):
		message += "; a cluster value is a string, and int(…) makes a number of it"
	case strings.Contains(message, "expected type 'bool' but found 'string'"), strings.Contains(message, "applied to '(string"):
		message += `; a cluster value is a string, so test it with == "true"`
	}
	place, text := e.part(first.ExprID, first.Location.Line())
	return report.Faultf("the CEL does not compile at %v, in `%v`: %v", report.Words(place), text, errors.New(message))
}

func (e *Expression) evaluationFault(err error, variables tree.Map) *report.Fault {
	if limit, isLimit := errors.AsType[report.Limit](err); isLimit {
		return report.Faultf("%v", limit)
	}
	if strings.Contains(err.Error(), "cost limit exceeded") {
		return report.Faultf("%v", report.Limit(fmt.Sprintf("the expression passed CEL's cost limit of %d", costLimit)))
	}
	var id int64
	if failure, ok := errors.AsType[*types.Err](err); ok {
		id = failure.NodeID()
	}
	place, text := e.part(id, 1)
	var hint report.Words
	if key, missing := strings.CutPrefix(err.Error(), "no such key: "); missing {
		err = errors.New(err.Error() + e.suggestKey(key, variables))
		hint = "; test for it with has(a.b), or use a.?b.orValue(…)"
		if strings.HasSuffix(err.Error(), "?") {
			hint = " If not," + hint[1:]
		}
	}
	return report.Faultf("the CEL failed at %v, in `%v`: %v%v", report.Words(place), text, err, hint)
}

// suggestKey offers the nearest key of a map in which the expression seeks one that is not there.
func (e *Expression) suggestKey(key string, variables tree.Map) string {
	for _, keys := range e.Reads {
		i := slices.Index(keys, key)
		if i >= 0 && tree.Get(variables, keys[:i+1]...) == nil {
			return schema.Suggest(key, tree.Keys(tree.At[tree.Map](variables, keys[:i]...)))
		}
	}
	return ""
}
