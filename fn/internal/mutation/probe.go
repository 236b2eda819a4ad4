package mutation

import (
	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Probe is a CEL expression to evaluate on each object of a kind, or on each part of some sort.
type Probe struct{ Expression, Kind, At string }

// Reading is the value of a probe, as JSON or withheld. Part is the name of the part, if it has one.
type Reading struct{ Part, Value string }

func (p *Probe) entry(in place) *Entry {
	in.path = tree.Path{"eval"}
	return &Entry{At: p.At, Target: &schema.Target{Kind: p.Kind}, Label: "eval", place: in}
}

func (c *compiler) probe(main *rule) {
	e, fault := expr.CompileCEL(c.options.Probe.Expression, manifest.Position{File: "EXPR", Line: 1}, c.names)
	if fault != nil {
		c.results = append(c.results, report.Errorf("%v", fault)...)
		return
	}
	main.readsOthers, c.reads, c.rules = e.Reads.Others(), e.Reads, []*rule{main}
	main.steps = []step{{apply: func(s *scope, value tree.Map) (tree.Map, *report.Fault) {
		result, fault := s.evaluate(e)
		reading := Reading{Value: tree.JSON(result)}
		if s.sawSecret || readsValues(e.Reads) && holdsSecret(s.value) {
			reading.Value = report.Withheld
		}
		if c.At != "" {
			reading.Part = tree.At[string](value, "name")
		}
		if fault == nil {
			s.readings = append(s.readings, reading)
		}
		return value, fault
	}}}
}
