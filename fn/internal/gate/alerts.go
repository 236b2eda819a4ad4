package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/pattern"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/web"
)

// alert is the part of Alertmanager's gettableAlert that counts.
type alert struct {
	Labels map[string]string
	Status struct{ SilencedBy []string }
}

const alertsPath = "/api/v2/alerts"

func (e entry) alerts() check {
	e.needNames("prometheus-alerts", e.PrometheusAlerts)
	wanted := alertFilter{heartbeat: e.Heartbeat, labels: map[string]pattern.Pattern{}}
	for _, name := range e.PrometheusAlerts {
		wanted.names = append(wanted.names, e.pattern(name, "prometheus-alerts"))
	}
	for _, key := range tree.Keys(e.MatchLabels) {
		wanted.labels[key] = e.pattern(string(e.MatchLabels[key]), "matchLabels", key)
	}
	server := func(env Env) (*url.URL, error) {
		if env.Alertmanager == "" {
			return nil, errors.New("there is no Alertmanager to ask: pass --alertmanager URL, or set alertmanager on the gate")
		}
		return web.ParseURL(env.Alertmanager)
	}
	if e.Alertmanager != "" {
		own := e.address(e.Alertmanager, tree.Path{"alertmanager"})
		server = func(Env) (*url.URL, error) { return own("") }
	}
	return func(ctx context.Context, env Env) Verdict {
		u, err := server(env)
		err = cmp.Or(env.network(), err)
		if err != nil {
			return unknown("%w", err)
		}
		// No filter is sent: the server would join several with AND, and a silenced heartbeat still counts.
		if !strings.HasSuffix(u.Path, alertsPath) {
			u = u.JoinPath(alertsPath)
		}
		reply, err := env.get(ctx, u)
		if err != nil {
			return unknown("%w", err)
		}
		var alerts []alert
		err = json.Unmarshal([]byte(reply.Text), &alerts)
		if err != nil || alerts == nil || slices.ContainsFunc(alerts, func(a alert) bool { return len(a.Labels) == 0 }) {
			return unknown("%s gave %s, not a JSON list of alerts", reply.Name, describe(reply.Text))
		}
		return wanted.judge(alerts, e.PrometheusAlerts)
	}
}

// pattern compiles an alert's name or a label's value. One that matches nothing
// would open the gate for good, so a * that was meant as in a glob is an error.
func (e entry) pattern(text string, path ...string) pattern.Pattern {
	p, err := pattern.Compile(text)
	switch {
	case expr.IsTemplate(text):
		e.failf(path, notATemplate)
	case err != nil:
		e.failf(path, "%v", err)
	case globStar().MatchString(text):
		e.failf(path, "%s is a regular expression, in which * repeats the letter before it; any text is .*", text)
	}
	return p
}

var globStar = lazyregexp.New(`(^|[^\\])[\w:-]\*`)

// alertFilter chooses the alerts that count.
type alertFilter struct {
	names     []pattern.Pattern
	labels    map[string]pattern.Pattern
	heartbeat string
}

// fits also takes a value that is the pattern's very text. An empty pattern fits only an empty value.
func fits(p pattern.Pattern, value string) bool {
	return p.Text == value || p.Text != "" && p.Matches(value)
}

func (f alertFilter) judge(alerts []alert, names []string) Verdict {
	firing, beating := map[string]bool{}, f.heartbeat == ""
	for _, a := range alerts {
		matches, contradicts := true, false
		for key, want := range f.labels {
			got, has := a.Labels[key]
			matches, contradicts = matches && fits(want, got), contradicts || has && !fits(want, got)
		}
		name := a.Labels["alertname"]
		isHeartbeat := name == f.heartbeat && name != "" // it always fires, so no pattern means it
		named := slices.ContainsFunc(f.names, func(p pattern.Pattern) bool { return p.Text == name || !isHeartbeat && p.Matches(name) })
		if matches && named && len(a.Status.SilencedBy) == 0 {
			firing[name] = true
		}
		beating = beating || isHeartbeat && !contradicts
	}
	switch {
	case len(firing) > 0:
		return closed("firing: %s", report.List(tree.Keys(firing)))
	case !beating:
		return unknown("the heartbeat %s is not there, so other alerts may be missing too", f.heartbeat)
	}
	return open("not firing: %s", report.List(names))
}
