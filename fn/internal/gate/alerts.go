package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"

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
		if err = cmp.Or(env.network(), err); err != nil {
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
		return e.judgeAlerts(alerts)
	}
}

func (e entry) judgeAlerts(alerts []alert) Verdict {
	firing, beating := map[string]bool{}, e.Heartbeat == ""
	for _, a := range alerts {
		matches, contradicts := true, false
		for key, want := range e.MatchLabels {
			got, has := a.Labels[key]
			matches, contradicts = matches && got == string(want), contradicts || has && got != string(want)
		}
		name := a.Labels["alertname"]
		if matches && len(a.Status.SilencedBy) == 0 && slices.Contains(e.PrometheusAlerts, name) {
			firing[name] = true
		}
		beating = beating || name == e.Heartbeat && !contradicts
	}
	switch {
	case len(firing) > 0:
		return closed("firing: %s", report.List(tree.Keys(firing)))
	case !beating:
		return unknown("the heartbeat %s is not there, so other alerts may be missing too", e.Heartbeat)
	}
	return open("not firing: %s", report.List(e.PrometheusAlerts))
}
