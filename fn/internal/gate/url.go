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
	return func(ctx context.Context, env Env) Verdict {
		u, err := address("")
		if err = cmp.Or(env.network(), err); err != nil {
			return unknown("%w", err)
		}
		switch reply, err := env.Web.Do(ctx, web.Request{URL: u}); {
		case err != nil:
			return unknown("%w", err)
		case reply.Code == http.StatusOK:
			return open("%s gave %s", web.Show(u), reply.Status())
		case reply.Code/100 == 3:
			return closed("%s gave %s, and redirects are not followed", web.Show(u), reply.Status())
		default:
			return closed("%s gave %s, not 200", web.Show(u), reply.Status())
		}
	}
}
