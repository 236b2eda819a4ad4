package pipeline

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// rename is an object's new identity, and the error to give if another has it too.
type rename struct {
	to    report.Ref
	clash report.Result
}

func (b *batch) record(o krm.Object, outcome mutation.Outcome) record {
	r := record{Candidate: mutation.Candidate{Ref: o.Ref, LocalConfig: krm.IsLocalConfig(o.Value)}, deleted: outcome.Value == nil}
	if len(outcome.Steps) == 0 || r.deleted || tree.Get(outcome.Value, "metadata", "name") == nil {
		return r
	}
	if to := manifest.RefOf(outcome.Value); to.Identity() != o.Ref.Identity() {
		var by mutation.Step
		for _, step := range outcome.Steps {
			if manifest.RefOf(step.Before) != manifest.RefOf(step.After) {
				by = step
			}
		}
		name := to.String()
		if outcome.Privacy() != report.Public {
			name = report.Withheld
		}
		label := b.Program.Labels[by.Mutation]
		r.renamed = &rename{to, o.Result(report.Error, fmt.Sprintf("%s: %s: the object becomes %s, and so does another", label, o.Ref, name))}
		r.renamed.clash.Topic = label + "clash"
	}
	return r
}

// gather puts the batches together in input order, and makes the checks that
// need every object.
func (r *Run) gather(batches []batch, first, second *mutation.Pass) error {
	var results report.Results
	var unreadable *manifest.Error
	objects := 0
	for i := range batches {
		b := &batches[i]
		if unreadable == nil {
			unreadable = b.unreadable
		}
		results, r.observed, objects = append(results, b.results...), append(r.observed, b.observed...), objects+len(b.records)
		r.images = append(r.images, b.images...)
	}
	candidates := sync.OnceValue(func() (all []mutation.Candidate) {
		for _, b := range batches {
			for _, record := range b.records {
				all = append(all, record.Candidate)
			}
		}
		return all
	})
	switch {
	case unreadable != nil && unreadable.Entangled:
		return unreadable
	case unreadable != nil, objects == 0 && results.Failed():
	case objects == 0 && len(r.job.Input) > 0 && !r.job.Function && !slices.ContainsFunc(r.Stream.Items, manifest.Item.HasContent):
		return errors.New("the input is empty; if a command before this one should have given the manifests, it may have failed")
	case objects == 0 && r.job.ObjectsOptional:
	default:
		results = slices.Concat(results, first.Unmatched(candidates), first.Unfound(), clashes(batches))
		if second != nil && !results.Failed() {
			results = append(results, mutation.OnSecondRun(second.Unmatched(nil))...)
		}
	}
	r.Results = append(r.Results, results.Condense()...)
	return nil //nolint:nilerr // an unreadable item is among the results
}

// clashes returns an error for each object that a mutation gave another's identity.
// Two that had one identity before, as a Helm hook and its twin do, may keep one.
func clashes(batches []batch) (results report.Results) {
	var renames []*rename
	origins := map[report.Ref]map[report.Ref]bool{} // the identities that each new one was given to
	for _, b := range batches {
		for _, r := range b.records {
			if r.renamed != nil {
				renames, origins[r.renamed.to.Identity()] = append(renames, r.renamed), map[report.Ref]bool{}
			}
		}
	}
	if renames == nil {
		return nil
	}
	for _, b := range batches {
		for _, r := range b.records {
			now := r.Identity()
			if r.renamed != nil {
				now = r.renamed.to.Identity()
			}
			if origins[now] != nil && !r.deleted {
				origins[now][r.Identity()] = true
			}
		}
	}
	for _, r := range renames {
		if len(origins[r.to.Identity()]) > 1 {
			results = append(results, r.clash)
		}
	}
	return results
}
