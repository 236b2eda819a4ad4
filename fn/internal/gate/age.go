package gate

import (
	"context"
	"time"
)

func (e entry) age() check {
	return func(_ context.Context, env Env) Verdict {
		for i, since := range []time.Time{env.Since, e.Since.Time, e.created.Time, env.waitStart} {
			if since.IsZero() {
				continue
			}
			from := Stamp(since)
			if i == 3 {
				from = "the start of the wait"
			}
			due := since.Add(e.Age.Duration)
			if !env.Now.Before(due) {
				return open("%s has passed since %s", e.Age.Text, from)
			}
			v := closed("%s has not passed since %s", e.Age.Text, from)
			v.NotBefore = due
			return v
		}
		return unknown("there is no time to count from: pass --since, or set since or metadata.creationTimestamp")
	}
}
