// Package gate compiles a Release's deployment gates, which validates them,
// and judges them.
package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/release-fn/release-fn/fn/internal/source"
	"github.com/release-fn/release-fn/fn/internal/web"
	"github.com/release-fn/release-fn/schema"
)

// Options are the caller's choices, which no Release can make.
type Options struct {
	// Require names GateSets to add.
	Require []string
	// TrustSets takes a GateSet that is not at hand on trust, for editing a Release.
	TrustSets bool
	// Override names gates that pass unasked, and Reason says why.
	Override []string
	Reason   string
	// Since is when every age gate starts to count, if not zero.
	Since time.Time
	// Now replaces the clock, if not zero.
	Now time.Time
	// Alertmanager is the server of the gates that name none.
	Alertmanager string
	// Containers allows shell gates. Engine is docker, podman, or "" for whichever works.
	Containers bool
	Engine     string
}

// Env is what one pass over the gates can see.
type Env struct {
	Options
	Web *web.Client
	// Git is made to fetch again before a gate is asked again.
	Git *source.Repositories
	// Images are those of the rendered objects.
	Images []Image

	waitStart time.Time
	// held is why no gate may call out in this pass, if none may.
	held error
}

// Gates are the gates of a Release, in order.
type Gates []*Gate

// Gate is a compiled gate.
type Gate struct {
	schema.Gate
	// Type is the field that holds its condition, such as age.
	Type string

	check check
	// limit bounds one try. It is zero for a gate that makes no call of its own.
	limit       time.Duration
	needsImages bool
}

// check answers a gate's question once.
type check func(context.Context, Env) Verdict

const (
	defaultTimeout       = 10 * time.Second
	defaultShellTimeout  = 5 * time.Minute
	defaultRetryInterval = time.Second
	defaultInterval      = 15 * time.Second
)

// NeedImages reports whether any gate looks at the images of the objects.
func (gs Gates) NeedImages() bool {
	return slices.ContainsFunc(gs, func(g *Gate) bool { return g.needsImages })
}

// Judge judges the gates side by side, on one reading of the clock.
func (gs Gates) Judge(ctx context.Context, env Env) Verdicts {
	if env.Now.IsZero() {
		env.Now = time.Now()
	}
	for _, g := range gs {
		if g.Type == "age" && env.held == nil && g.judge(ctx, env).State == Closed {
			env.held = fmt.Errorf("%w while the age gate %q is closed", errNotAsked, g.Name)
		}
	}
	verdicts := make(Verdicts, len(gs))
	var group sync.WaitGroup
	for i, g := range gs {
		group.Go(func() { verdicts[i] = g.judge(ctx, env) })
	}
	group.Wait()
	return verdicts
}

func (g *Gate) judge(ctx context.Context, env Env) Verdict {
	if slices.Contains(env.Override, g.Name) {
		return Verdict{Gate: g, State: Open, Reason: "overridden: " + env.Reason, Overridden: true}
	}
	v := g.try(ctx, env)
	for range g.RetryCount {
		if v.State == Open || v.unasked || !sleep(ctx, g.RetryInterval.Or(defaultRetryInterval)) {
			break
		}
		env.Git.Forget()
		v = g.try(ctx, env)
	}
	v.Gate = g
	return v
}

func (g *Gate) try(ctx context.Context, env Env) Verdict {
	if g.limit == 0 {
		return g.check(ctx, env)
	}
	ctx, cancel := withTimeLimit(ctx, g.limit)
	defer cancel()
	return g.check(ctx, env)
}

func withTimeLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %s", limit))
}

// sleep reports whether the whole time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

var errNotAsked = errors.New("not asked")

// network returns why the network cannot be used in this pass, or nil.
func (e Env) network() error {
	if e.held == nil && e.Web == nil {
		return web.ErrNotAllowed
	}
	return e.held
}
