package mutation

import (
	"time"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/merge"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// scope is one rule at work on one object.
type scope struct {
	*subject
	pass *Pass
	rule *rule
	// site is the part of the object that the steps change.
	site    site
	current tree.Map
	privacy report.Privacy // of the step at work
	// applied is set by a step of a choosy rule that found its object.
	applied bool
	// usedSecret is set if a step from a Secret changed anything.
	usedSecret bool
}

func (s *scope) label() string { return s.pass.Labels[s.rule.mutation] }

// run takes the rule's steps at one site, if its conditions hold there.
func (s *scope) run(at site, value tree.Map) (tree.Map, *report.Fault) {
	s.site, s.current, s.privacy = at, value, report.Public
	holds, fault := s.rule.target.holds(s)
	if !holds {
		s.applied = true // a condition that is false everywhere is no error
		return value, fault
	}
	for _, step := range s.rule.steps {
		s.privacy = step.privacy
		next, fault := step.apply(s, s.current)
		if fault != nil {
			return nil, fault
		}
		s.usedSecret = s.usedSecret || step.privacy == report.SecretSource && !tree.Same(next, s.current)
		if s.current = next; next == nil {
			break
		}
	}
	return s.current, nil
}

// variables returns the context of a template or expression.
func (s *scope) variables() tree.Map {
	outer := s.pass.sources.Context
	variables := tree.Map{"cluster": outer["cluster"], "self": outer["self"], "object": s.current}
	if s.rule.at != "" {
		variables["object"], variables["item"] = s.value, s.current
	}
	return variables
}

func (s *scope) execute(t *expr.Template) (expr.Output, *report.Fault) {
	out, fault := t.Execute(s.variables())
	s.warnOfMissing(out)
	return out, fault
}

func (s *scope) warnOfMissing(out expr.Output) {
	for _, name := range out.Missing {
		s.say(report.Warning, s.label(), report.Faultf("%v is missing, and printed as an empty string; use default or required", name), s.privacy)
		s.results[len(s.results)-1].Topic += name
	}
}

// evaluate runs an expression under a watchdog, which ends the whole run.
func (s *scope) evaluate(e *expr.Expression) (any, *report.Fault) {
	pass, object, label := s.pass, s.source, s.label()
	watchdog := time.AfterFunc(report.MaxEvaluation, func() {
		pass.abort(report.Results{object.Result(report.Error, label+": "+object.Ref.String()+": "+string(report.ErrRunaway))})
	})
	defer watchdog.Stop()
	return e.Evaluate(pass.ctx, s.variables())
}

// merge merges a patch into the site. quiet says that replacing lists is meant.
func (s *scope) merge(value tree.Map, patch any, strategic, quiet bool) (tree.Map, *report.Fault) {
	m, isMap := patch.(tree.Map)
	if patch == nil || isMap && len(m) == 0 {
		return value, nil
	}
	if !isMap {
		return nil, report.Faultf("the result is %v, where a map to merge is needed", report.Words(schema.Describe(patch)))
	}
	shape := merge.Shape{Builtin: s.site.typ}
	if strategic && hasList(m) {
		declared, err := s.pass.shapes.of(s.ref)
		if err != nil {
			return nil, report.AsFault(err)
		}
		shape.Declared = s.site.within(declared).Declared
	}
	merger := merge.Merger{Strategic: strategic, Object: s.ref, At: s.site.pattern}
	merged, fault := merger.Merge(value, m, shape)
	if !quiet {
		for _, r := range merger.Replaced {
			r.Path = s.site.path().Child(r.Path...)
			s.replaced = append(s.replaced, replacement{r, s.rule.mutation, strategic})
		}
	}
	return merged, fault
}

func hasList(v any) bool {
	m, isMap := v.(tree.Map)
	for _, field := range m {
		if hasList(field) {
			return true
		}
	}
	return !isMap && !tree.IsScalar(v)
}
