package gate

import (
	"cmp"
	"context"
	"net/http"

	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/web"
)

func (e entry) url() check {
	address := e.address(e.URL, tree.Path{"url"})
	judge := isOK
	_, hasExpect := e.path.Child("expect").Lookup(e.owner.Value) // with nothing after it, it is an error
	if hasExpect {
		judge = e.expect().judge
	}
	return func(ctx context.Context, env Env) Verdict {
		u, err := address("")
		err = cmp.Or(env.network(), err)
		if err != nil {
			return unknown("%w", err)
		}
		reply, err := env.Web.Do(ctx, web.Request{URL: u})
		if err != nil {
			return unknown("%w", err)
		}
		v := judge(ctx, reply)
		v.Reason = web.Show(u) + " gave " + reply.Status() + v.Reason
		return v
	}
}

// isOK judges a reply where the gate has no expect. Its reason follows the reply's status.
func isOK(_ context.Context, reply web.Reply) Verdict {
	switch {
	case reply.Code == http.StatusOK:
		return Verdict{State: Open}
	case reply.Code/100 == 3:
		return closed(", and redirects are not followed")
	}
	return closed(", not 200")
}
