package gate

import (
	"cmp"
	"context"
)

func (e entry) age() check {
	created := e.created.Time
	return func(_ context.Context, env Env) Verdict {
		since := cmp.Or(env.Since, e.Since.Time, created)
		from := Stamp(since)
		if since.IsZero() {
			since, from = env.waitStart, "the start of the wait"
		}
		due := since.Add(e.Age.Duration)
		switch {
		case since.IsZero():
			return unknown("there is no time to count from: pass --since, or set since or metadata.creationTimestamp")
		case !env.Now.Before(due):
			return open("%s has passed since %s", e.Age.Text, from)
		}
		v := closed("%s has not passed since %s", e.Age.Text, from)
		v.NotBefore = due
		return v
	}
}
