package gate

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/web"
	"github.com/release-fn/release-fn/schema"
)

// expectation is the condition that a url gate puts on its reply.
type expectation struct {
	source     string
	expression *expr.Expression
}

func (e entry) expect() expectation {
	path := tree.Path{"expect"}
	start := e.owner.Position(e.path.Child(path...)...)
	if strings.Contains(e.Expect, "\n") {
		start.Line++ // a block starts on the line after its |
	}
	expression, fault := expr.CompileCEL(e.Expect, start, []string{"status", "body"})
	if fault != nil {
		e.failf(path, "%v", fault)
	} else if !expression.MayBeCondition() {
		e.failf(path, "the condition must give true or false")
	}
	return expectation{e.Expect, expression}
}

// judge gives a reason that follows the reply's status. It quotes nothing of the
// body, where a server may repeat the credentials that it was sent.
func (x expectation) judge(ctx context.Context, reply web.Reply) Verdict {
	// An error page lacks every field, and so would pass a condition that one is absent.
	if reply.Code/100 != 2 && !x.expression.Reads.Touches("status") {
		return unknown(", and expect does not say that this status will do")
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	v, err := report.UntilDone(ctx, func() (Verdict, error) {
		stop := expr.Watch(func() { abort(report.ErrRunaway) })
		defer stop()
		return x.verdict(x.expression.Evaluate(ctx, tree.Map{"status": int64(reply.Code), "body": x.bodyOf(reply)})), nil
	})
	if err != nil {
		return unknown(", but expect did not finish: %w", err)
	}
	return v
}

// bodyOf returns JSON, else text. A condition that reads fields fails where it comes to read text.
func (x expectation) bodyOf(reply web.Reply) (body any) {
	switch {
	case json.Unmarshal([]byte(strings.TrimPrefix(reply.Body, "\ufeff")), &body) == nil:
		return body
	case x.expression.Reads.Under("body") != nil:
		return expr.Failing("the body is not JSON but " + describe(reply.Body))
	}
	return reply.Body
}

func (x expectation) verdict(result any, fault *report.Fault) Verdict {
	holds, isCondition := result.(bool)
	switch {
	case fault != nil:
		return unknown(", but in expect %s", fault.Text(x.privacy(fault)))
	case !isCondition:
		return unknown(", but expect gave %s, not true or false", schema.Describe(result))
	case holds:
		return open(", and expect is true")
	}
	return closed(", and expect is false: %s", report.OneLine(x.source, 200))
}

// quotesNoText matches the errors of CEL that hold only types and indexes.
var quotesNoText = lazyregexp.New(`^(index out of bounds|no such overload|type conversion error|NaN values|division by zero|the body is not JSON|the types \w+ and \w+ cannot be compared)`)

// privacy withholds each cause that could quote the body.
func (x expectation) privacy(fault *report.Fault) report.Privacy {
	for _, cause := range fault.Unwrap() {
		rest, isMissing := strings.CutPrefix(cause.Error(), "no such key: ")
		key, _, _ := strings.Cut(rest, "; did you mean")
		keyIsWritten := isMissing && strings.Contains(x.source, key)
		if !keyIsWritten && !quotesNoText().MatchString(cause.Error()) {
			return report.SecretObject
		}
	}
	return report.Public
}
