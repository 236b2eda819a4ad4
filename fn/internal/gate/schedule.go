package gate

import (
	"context"
	"strconv"
	"time"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func (e entry) schedule() check {
	path := tree.Path{"scheduled-time"}
	if len(e.ScheduledTime) == 0 {
		e.failf(path, "give at least one window")
	}
	var windows []window
	var names []string
	for i, given := range e.ScheduledTime {
		w, fault := parseWindow(given)
		if fault != nil {
			at := path.Child(strconv.Itoa(i))
			if _, isList := e.path.Child(at...).Lookup(e.owner.Value); !isList {
				at = path
			}
			e.failf(at.Child(fault.Path...), fault.Format, fault.Args...)
		}
		windows, names = append(windows, w), append(names, w.name)
	}
	return func(_ context.Context, env Env) Verdict {
		var first time.Time
		for _, w := range windows {
			if w.contains(env.Now) {
				return open("inside %s", w.name)
			}
			if next := w.next(env.Now); first.IsZero() || next.Before(first) {
				first = next
			}
		}
		v := closed("outside %s", report.List(names))
		v.NotBefore = first
		return v
	}
}
