package mutation

import (
	"cmp"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube"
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
	// site is the part of the object that the steps change, and current what it holds so far.
	site    site
	current tree.Map
	privacy report.Privacy // of the step at work
	// applied is set by a step of a choosy rule that found its object.
	applied bool
	// usedSecret is set if a step from a Secret changed anything.
	usedSecret bool
	// sawSecret is set once another object has been read that may hold a Secret's values.
	sawSecret bool
	// namedLocalConfig is set by a step that names that annotation, and so may remove it.
	namedLocalConfig bool
}

func (s *scope) label() string { return s.rule.mutation.Label }

func (s *scope) allows(id report.ID) bool { return s.rule.mutation.allows(id) }

// faultPrivacy is that of anything that the step at work has to say.
func (s *scope) faultPrivacy() report.Privacy {
	if s.sawSecret {
		return report.SecretSource
	}
	return s.privacy
}

// run takes the rule's steps at one site, if its conditions hold there.
func (s *scope) run(at site, value tree.Map) (tree.Map, *report.Fault) {
	s.site, s.current, s.privacy = at, value, report.Public
	holds, fault := s.rule.target.holds(s)
	if !holds {
		s.applied = true // a condition that is false everywhere is no error
		for _, name := range s.rule.containers {
			s.seekName(name, nil, true)
		}
		return value, fault
	}
	for _, step := range s.rule.steps {
		s.privacy = step.privacy
		before := s.current
		next, fault := step.apply(s, before)
		if fault != nil {
			return nil, fault
		}
		s.usedSecret = s.usedSecret || step.privacy == report.SecretSource && !tree.Same(next, before)
		s.current = next
		if next == nil && !s.rule.creates() {
			break
		}
	}
	return s.current, nil
}

// variables returns the context of a template or expression that reads some of it.
func (s *scope) variables(reads expr.Reads) tree.Map {
	outer := s.rule.mutation.sources.Variables
	variables := tree.Map{"cluster": outer["cluster"], "values": outer["values"], "self": outer["self"], "object": s.current}
	if s.rule.readsOthers {
		variables[expr.OthersName] = others{s.pass.others, s}
	}
	if s.rule.at == "" {
		return variables
	}
	variables["object"], variables["item"] = s.value, s.current
	if len(s.site.pattern) == 0 || reads.Touches("object", s.site.pattern[0]) {
		variables["object"] = s.site.objectWith(s.current)
	}
	return variables
}

func (s *scope) execute(t *expr.Template) (expr.Output, *report.Fault) {
	return t.Execute(s.variables(t.Reads))
}

// evaluate runs an expression under a watch, which ends the whole run.
func (s *scope) evaluate(e *expr.Expression) (any, *report.Fault) {
	pass, object, label := s.pass, s.source, s.label()
	object.Ref = s.shownRef()
	stop := expr.Watch(func() {
		pass.abort(report.Results{object.Result(report.Error, label+": "+object.Ref.String()+": "+string(report.ErrRunaway))})
	})
	defer stop()
	return e.Evaluate(pass.ctx, s.variables(e.Reads))
}

// shape returns all that is known of the site's type. It may have to read a CRD.
func (s *scope) shape() (kube.Shape, *report.Fault) {
	declared, err := s.pass.shapeOf(s.ref)
	if err != nil {
		return declared, report.AsFault(err)
	}
	return kube.Shape{Declared: s.site.within(declared).Declared, Builtin: s.site.typ}, nil
}

// The ways to merge, as a mutation's merge field names them. The default is RFC 7386.
const (
	strategic = "strategic"
	replacing = "replace" // RFC 7386, and the loss of entries is meant
)

// merge merges a patch into the site.
func (s *scope) merge(value tree.Map, patch any, how string) (tree.Map, *report.Fault) {
	m, isMap := patch.(tree.Map)
	if patch == nil || isMap && len(m) == 0 {
		return value, nil
	}
	if !isMap {
		return nil, report.Faultf("the result is %v (%v), where a map to merge is needed", report.Words(schema.Describe(patch)), report.Value{V: patch})
	}
	kind, _ := m["kind"].(string)
	if kind != "" && kind != value["kind"] && (s.rule.at == "" || m["apiVersion"] != nil) {
		return nil, report.Faultf("the result has the kind %v, and would turn this object into one; to add an object, use type: create", report.Value{V: kind})
	}
	if tree.Get(m, "metadata", "namespace") != nil && s.passesOverNamespace() {
		m = tree.With(m, tree.Without(tree.At[tree.Map](m, "metadata"), "namespace"), "metadata")
	}
	shape, fault := kube.Shape{Builtin: s.site.typ}, (*report.Fault)(nil)
	if how != replacing && hasList(m) {
		shape, fault = s.shape()
	}
	if fault != nil {
		return nil, fault
	}
	merger := merge.Merger{Strategic: how == strategic, Object: s.ref, At: s.site.pattern, AllowNearMiss: s.allows(report.NearMiss)}
	merged, fault := merger.Merge(value, m, shape)
	if fix, loses := lossFixes[how]; loses {
		for _, r := range merger.Replaced {
			s.noteReplaced(r, fix)
		}
	}
	for _, d := range merger.Deletions {
		if !s.pass.inPlace { // there, an earlier run may have deleted it
			what := search{what: "anything to delete in its " + cmp.Or(d.Parent, "top level") + " named", name: d.Name}
			s.sought(what, searchOutcome{found: d.Found, near: d.Near, elsewhere: d.Elsewhere})
		}
	}
	s.site.image.noteDigest(m["digest"] != nil)
	_, named := krm.Annotations(m)[krm.LocalConfig]
	s.namedLocalConfig = s.namedLocalConfig || named
	return merged, fault
}

var lossFixes = map[string]report.Words{"": fixMerge, strategic: fixStrategic}

func hasList(v any) bool {
	m, isMap := v.(tree.Map)
	for _, field := range m {
		if hasList(field) {
			return true
		}
	}
	return !isMap && !tree.IsScalar(v)
}
