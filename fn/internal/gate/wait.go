package gate

import (
	"context"
	"fmt"
	"time"
)

// Wait says how to wait for gates.
type Wait struct {
	Timeout time.Duration
	// Progress is called after each pass that is followed by a pause.
	Progress func(status Status, pause time.Duration)
}

// GaveUp is the error of a wait whose gates did not all open in time.
type GaveUp struct{ error }

// Wait judges the gates until they all pass at once, and returns the last
// verdicts. A wait with no time is one pass, on which an age gate starts to count.
func (gs Gates) Wait(ctx context.Context, env Env, w Wait) (Verdicts, error) {
	started := time.Now()
	env.waitStart = env.Now
	if env.Now.IsZero() {
		env.waitStart = started.Round(0)
	}
	clock := func() time.Time { return env.waitStart.Add(time.Now().Round(0).Sub(started.Round(0))) }
	env.Now = env.waitStart
	if w.Timeout == 0 {
		return gs.Judge(ctx, env), context.Cause(ctx)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, w.Timeout, GaveUp{fmt.Errorf("the wait timed out after %s", w.Timeout)})
	defer cancel()
	var last Verdicts
	for ; ; env.Now = clock() {
		verdicts := gs.Judge(ctx, env)
		if last == nil || ctx.Err() == nil {
			last = verdicts // a pass that was cut short says less than the one before
		}
		if ctx.Err() != nil || verdicts.State() == Open {
			return last, context.Cause(ctx)
		}
		certain, pause := verdicts.Blocking().next(clock())
		if certain.NotBefore.After(env.waitStart.Add(w.Timeout)) {
			return last, GaveUp{fmt.Errorf("gate %s cannot open before %s, which is past the timeout of %s", certain.Gate.Name, Stamp(certain.NotBefore), w.Timeout)}
		}
		w.Progress(verdicts.Status(), pause)
		if !sleep(ctx, pause) {
			return last, context.Cause(ctx)
		}
		env.Git.Forget()
	}
}

// next returns how long to pause for blocking gates: until the last of those
// whose opening time is certain, which it also returns, or else until the first
// that is worth asking again.
func (vs Verdicts) next(now time.Time) (certain Verdict, pause time.Duration) {
	pause = vs[0].Gate.Interval.Or(defaultInterval)
	for _, v := range vs {
		pause = min(pause, v.Gate.Interval.Or(defaultInterval))
		if v.NotBefore.IsZero() {
			continue
		}
		pause = min(pause, v.NotBefore.Sub(now))
		if !v.mayChange && v.NotBefore.After(certain.NotBefore) {
			certain = v
		}
	}
	if certain.Gate != nil {
		pause = certain.NotBefore.Sub(now)
	}
	return certain, max(pause, 0)
}
