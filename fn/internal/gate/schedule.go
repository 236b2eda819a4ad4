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
		w, fault := parseWindow(given, "UTC")
		if fault != nil {
			e.failf(e.asWritten(path.Child(strconv.Itoa(i)).Child(fault.Path...)), fault.Format, fault.Args...)
		}
		windows, names = append(windows, w), append(names, w.name)
	}
	return func(_ context.Context, env Env) Verdict {
		var first time.Time
		for _, w := range windows {
			if w.contains(env.Now) {
				return open("inside %s", w.name)
			}
			next := w.next(env.Now)
			if first.IsZero() || !next.IsZero() && next.Before(first) {
				first = next
			}
		}
		v := closed("outside %s", report.List(names))
		v.NotBefore = first
		if first.IsZero() {
			v.Reason += ", which never opens"
		}
		return v
	}
}

// asWritten drops each index of a list that was given as its one element.
func (e entry) asWritten(path tree.Path) (written tree.Path) {
	for _, token := range path {
		_, found := e.path.Child(written...).Child(token).Lookup(e.owner.Value)
		if found || token != "0" {
			written = written.Child(token)
		}
	}
	return written
}
