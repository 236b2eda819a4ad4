package gate

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// entry is one gate as it was written.
type entry struct {
	*compiler
	schema.Gate
	owner krm.Object
	path  tree.Path
}

// typeOf gives the type of gate that each field belongs to, if only to one.
var typeOf = map[string]string{
	"age": "age", "since": "age",
	"scheduled-time":    "scheduled-time",
	"prometheus-alerts": "prometheus-alerts", "alertmanager": "prometheus-alerts", "matchLabels": "prometheus-alerts", "heartbeat": "prometheus-alerts",
	"blocklist": "blocklist", "store": "blocklist",
	"url": "url", "expect": "url",
	"security": "security", "shell": "shell",
}

func (e entry) failf(path tree.Path, format string, args ...any) {
	e.results = append(e.results, e.owner.Errorf(e.path.Child(path...), format, args...))
}

// fields returns the fields that have a value.
func (e entry) fields() []string {
	v, _ := e.path.Lookup(e.owner.Value)
	given := tree.At[tree.Map](v)
	return slices.DeleteFunc(tree.Keys(given), func(key string) bool { return given[key] == nil })
}

func (e entry) compile() *Gate {
	g, fields := &Gate{Gate: e.Gate}, e.fields()
	types := slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return typeOf[field] != field })
	if len(types) != 1 {
		e.failf(nil, "a gate has exactly one of age, scheduled-time, prometheus-alerts, blocklist, url, security and shell; this one has [%s]", report.List(types))
		return g
	}
	limit := e.Timeout.Or(defaultTimeout)
	g.Type = types[0]
	switch g.Type {
	case "age":
		g.check = e.age()
	case "scheduled-time":
		g.check = e.schedule()
	case "prometheus-alerts":
		g.check, g.limit = e.alerts(), limit
	case "blocklist":
		b := e.blocklist(limit) // the limit is its store's: its Gates have their own
		g.check, g.needsImages = b.check, b.gates.NeedImages()
	case "url":
		g.check, g.limit = e.url(), limit
	case "security":
		g.check, g.limit, g.needsImages = e.security(), limit, true
	case "shell":
		g.check, g.limit = e.shell(), e.Timeout.Or(defaultShellTimeout)
	}
	for _, field := range fields {
		retrying := field == "timeout" || field == "retryCount" || field == "retryInterval"
		own := typeOf[field]
		switch {
		case own != "" && own != g.Type:
			e.failf(tree.Path{field}, "this field is for %s gates, not for %s", own, g.Type)
		case retrying && (g.Type == "age" || g.Type == "scheduled-time"):
			e.failf(tree.Path{field}, "this field is for gates that call out, not for %s", g.Type)
		case field == "timeout" && e.Timeout.Or(1) == 0, field == "interval" && e.Interval.Or(1) == 0:
			e.failf(tree.Path{field}, "must be more than zero")
		case field == "retryCount" && e.RetryCount < 0:
			e.failf(tree.Path{field}, "must not be negative")
		}
	}
	return g
}

const notATemplate = "in a gate, only URLs and sources are templates, so this would match nothing"

// needNames refuses a list that would make its gate always open.
func (e entry) needNames(field string, names []string) {
	if len(names) == 0 || slices.Contains(names, "") {
		e.failf(tree.Path{field}, "give at least one name, and no empty one")
	} else if field == "blocklist" && slices.ContainsFunc(names, expr.IsTemplate) {
		e.failf(tree.Path{field}, notATemplate)
	}
}
