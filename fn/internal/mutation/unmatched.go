package mutation

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/pattern"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Candidate is an object that a target could have meant.
type Candidate struct {
	report.Ref
	LocalConfig bool
}

// mostSuggestions bounds how many targets get a search through all the objects.
const mostSuggestions = 10

// unmatchedTargets returns an error for each target that matched nothing in the pass.
// It stops at a mutation that failed, since later ones did not see every object.
// objects, which may be nil, gives those to suggest.
func (p *Pass) unmatchedTargets(objects func() []Candidate) (results report.Results) {
	for i, r := range p.rules {
		if !p.matched[i].Load() && !r.optional {
			results = append(results, p.unmatched(r, objects, objects != nil && len(results) < mostSuggestions))
		}
		if objects != nil && len(results) < mostSuggestions {
			results = append(results, p.idleExclusions(r, objects)...)
		}
		if p.failed[i].Load() {
			break
		}
	}
	return results
}

func (p *Pass) unmatched(r *rule, objects func() []Candidate, suggest bool) report.Result {
	message := fmt.Sprintf("the target %s matches no object", r.target)
	switch {
	case r.privacy != report.Public:
		message, suggest = "a document from a Secret matches no object", false
	case r.choosy && r.at != "":
		message += " that has " + siteNames[r.at] + ", with the name in the patch if it gives one"
	case r.choosy:
		message, suggest = "no object has the kind and name that the template gives", false
	case r.at != "":
		message += " that has " + siteNames[r.at]
	}
	if suggest {
		message += r.target.nearest(objects())
	}
	if suggest && !r.choosy && !slices.ContainsFunc(objects(), r.target.isNearlyFor) {
		message += "; if the input may have none, set optional: true"
	}
	result := r.mutation.errorf(nil, "%s", message)
	if !suggest {
		result.Topic = "unmatched"
	}
	return result
}

// isNearlyFor reports whether an object has the target's kind and name, or nearly.
// That the target does not match it is then most likely a mistake.
func (t *target) isNearlyFor(o Candidate) bool {
	near := func(p pattern.Pattern, s string) bool { return p.Matches(s) || schema.Nearly(p.Text, s) }
	return near(t.kind, o.Kind) && near(t.name, o.Name)
}

// idleExclusions refuses an excluded name that no object has but one nearly has.
func (p *Pass) idleExclusions(r *rule, objects func() []Candidate) (results report.Results) {
	for i, e := range r.target.exclude {
		name := e.name.Literal()
		if name == "" || e.used.Load() || r.mutation.allows(report.NearMiss) {
			continue
		}
		var names []string
		for _, o := range objects() {
			if r.target.matchesRef(o.Ref, nil) {
				names = append(names, o.Name)
			}
		}
		near := schema.NearMiss(name, names)
		if near != "" && !slices.Contains(names, name) {
			path := tree.Path{"target", "exclude", strconv.Itoa(i)}
			result := r.mutation.errorf(path, "%v", report.Faultf("no object is named %q, so none is excluded; did you mean %q?", name, near).WithID(report.NearMiss))
			result.ID = report.NearMiss
			results = append(results, result)
		}
	}
	return results
}

// nearest returns a clause that lists the objects most like the target.
func (t *target) nearest(objects []Candidate) string {
	if len(objects) == 0 {
		return "; the input has no objects"
	}
	type scored struct {
		Candidate
		distance int
	}
	var best []scored
	for _, o := range objects {
		s := scored{o, t.distance(o.Ref)}
		i, _ := slices.BinarySearchFunc(best, s.distance+1, func(b scored, d int) int { return cmp.Compare(b.distance, d) })
		if i < 3 {
			best = slices.Insert(best, i, s)[:min(len(best)+1, 3)]
		}
	}
	names := make([]string, len(best))
	for i, b := range best {
		group, version := b.GroupVersion()
		names[i] = b.String()
		switch {
		case b.LocalConfig:
			names[i] += " (local config, which only its literal name targets)"
		case !t.version.Matches(version) || !t.group.Matches(cmp.Or(group, "core")):
			names[i] += " (" + b.APIVersion + ")"
		}
	}
	return "; the nearest: " + strings.Join(names, ", ")
}

func (t *target) distance(ref report.Ref) int {
	far := func(p pattern.Pattern, s string, most int) int {
		if p.Matches(s) {
			return 0
		}
		return min(1+schema.Distance(p.Text, s), most)
	}
	group, version := ref.GroupVersion()
	return far(t.name, ref.Name, 12) + far(t.kind, ref.Kind, 6) + far(t.namespace, ref.Namespace, 2) +
		far(t.group, cmp.Or(group, "core"), 1) + far(t.version, version, 1)
}
