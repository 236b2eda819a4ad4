package derive

import (
	"context"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// draft is a Release that has not been tried yet.
type draft struct {
	release tree.Map
	// changes are by the identity of the old object, or of the added one.
	changes map[report.Ref]change
}

// change is a mutation of the Release, and the object that it must give: nil for none.
type change struct{ mutation, want tree.Map }

func (d draft) text() string {
	return manifest.Encode(d.release, "spec", "type", "target", "allow", "template", "op", "from", "path", "was", "value")
}

// verify runs the Release on OLD, allows the errors that NEW shows to be meant,
// and returns its text once it gives NEW, with a warning for each fault of NEW that it allows.
func (d draft) verify(ctx context.Context, files pipeline.Files) (text string, allowed report.Results, err error) {
	for {
		text = d.text()
		files.Support = []manifest.File{{Name: "the derived Release", Text: text}}
		run := pipeline.Mutate(ctx, pipeline.Job{Files: files, WithOutcomes: true})
		results := run.Results
		changed := map[report.Ref]bool{}
		for _, outcome := range run.Outcomes {
			for _, o := range append([]mutation.Outcome{outcome}, outcome.Followers...) {
				changed[o.Source.Ref.Identity()] = true
				results = append(results, d.faultsOf(o)...) // a run's own results count all but the first few of a kind
			}
		}
		for identity := range d.changes {
			if !changed[identity] && !results.Failed() {
				results = append(results, report.Errorf("the derived Release leaves %v as it was", identity)...)
			}
		}
		if !results.Failed() {
			return text, allowed, nil
		}
		if !d.allow(results) {
			return "", nil, append(report.Errorf("no Release could be derived that turns OLD into NEW"), results.Condense()...)
		}
		allowed = append(allowed, warningsOf(results)...)
	}
}

// warningsOf returns a warning for each fault that a cluster would reject, or that cannot work.
func warningsOf(results report.Results) (warnings report.Results) {
	for _, r := range results {
		if r.Cause != nil && slices.Contains([]report.ID{report.UnknownField, report.Invalid, report.Broken}, r.ID) {
			r.Severity, r.Message = report.Warning, "the Release allows this fault of NEW: "+r.Ref.String()
			r.Cause = r.Cause.WithID("")
			warnings = append(warnings, r)
		}
	}
	return warnings
}

// faultsOf returns the errors of one object.
func (d draft) faultsOf(outcome mutation.Outcome) report.Results {
	o := outcome.Source
	if outcome.Results.Failed() {
		return outcome.Results
	}
	c, changed := d.changes[o.Ref.Identity()]
	if !changed && len(outcome.Steps) == 0 {
		return nil
	}
	if !changed {
		c.want, _ = krm.Hide(o.Value)
	}
	got, _ := krm.Hide(outcome.Value)
	if !tree.Equal(got, c.want) {
		return report.Results{o.Errorf(nil, "the derived Release does not give what NEW has")}
	}
	return nil
}

// allow puts the id of each error on the mutation of its object, or in spec if
// there is none or that did not help. It reports whether it added any.
func (d draft) allow(results report.Results) (added bool) {
	spec := tree.Clone(tree.At[tree.Map](d.release, "spec"))
	type allowance struct {
		object report.Ref
		id     report.ID
	}
	seen := map[allowance]bool{}
	for _, r := range results {
		key := allowance{r.Ref.Identity(), r.ID}
		if r.ID == "" || seen[key] {
			continue
		}
		seen[key] = true
		m := d.changes[key.object].mutation
		if m != nil && addAllow(m, r.ID) || addAllow(spec, r.ID) {
			added = true
		}
	}
	if len(spec) > 0 {
		d.release["spec"] = spec
	}
	return added
}

// addAllow adds an id to the allow of a mutation or spec, and reports whether it is new there.
func addAllow(m tree.Map, id report.ID) bool {
	allowed := tree.At[[]any](m, "allow")
	if slices.Contains(allowed, any(string(id))) {
		return false
	}
	m["allow"] = append(allowed, string(id))
	return true
}
