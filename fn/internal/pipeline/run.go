package pipeline

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// run is one try at putting every item of an input through a plan.
type run struct {
	plan    *Plan
	input   *Input
	outputs Outputs
	// holds has it keep all the objects until the last mutation.
	holds bool
	// inOrder has it work on one core, and from the first item to the last.
	inOrder     bool
	needsImages bool

	pass    *mutation.Pass
	abort   context.CancelCauseFunc
	edits   []manifest.Edit
	batches []batch
	// end has what was created with no match.
	end mutation.Outcome
}

// run returns a result even with an error.
func (p *Plan) run(ctx context.Context, in *Input, outputs Outputs) (*Result, error) {
	r := &run{plan: p, input: in, outputs: outputs, holds: p.Program.NeedsWholeSet()}
	err := r.try(ctx)
	for err != nil && ctx.Err() == nil {
		next := &run{plan: p, input: in, outputs: outputs, holds: r.holds, inOrder: r.inOrder}
		switch {
		case errors.Is(err, errNeedsWholeSet):
			next.holds = true
		case next.inOrder, len(in.batches) == 1 && !r.holds:
			return &Result{Input: in, Plan: p, Results: slices.Clone(p.Results)}, err
		default:
			// An object passed a limit. Which one got there first depends on the cores, so find the first in the input.
			next.inOrder = true
		}
		r = next
		err = r.try(ctx)
	}
	result := &Result{Input: in, Plan: p, Results: slices.Clone(p.Results)}
	if err != nil {
		return result, err
	}
	return result, r.gather(result)
}

// try works through the batches. After an error, some of that work may still be going on.
func (r *run) try(ctx context.Context) error {
	ctx, r.abort = context.WithCancelCause(ctx)
	defer r.abort(nil)
	r.pass = r.plan.Program.NewPass(ctx, r.abort, r.input.catalog)
	r.needsImages = r.plan.NeedsObjects()
	r.edits, r.batches = make([]manifest.Edit, len(r.input.Stream.Items)), make([]batch, len(r.input.batches))
	_, err := report.UntilDone(ctx, func() (any, error) {
		if r.holds {
			r.hold(ctx)
		} else {
			r.stream(ctx)
		}
		return nil, nil
	})
	return err
}

func (r *run) eachBatch(ctx context.Context, work func(n int)) {
	each := manifest.InParallel
	if r.inOrder {
		each = manifest.InOrder
	}
	each(r.input.batches, func(n int, _ manifest.Batch) {
		if ctx.Err() == nil {
			work(n)
		}
	})
}

// gather puts the batches together in input order, and makes the checks that need every object.
func (r *run) gather(result *Result) error {
	ofBatches := make([]report.Results, len(r.batches))
	var unreadable *manifest.Error
	objects := 0
	for i := range r.batches {
		b := &r.batches[i]
		if unreadable == nil {
			unreadable = b.unreadable
		}
		ofBatches[i], objects = b.results, objects+b.objects
		result.append(b.gathered)
	}
	results := slices.Concat(ofBatches...) // in one allocation, since every object may have failed
	candidates := sync.OnceValue(func() (all []mutation.Candidate) {
		for i := range r.batches {
			all = append(all, r.batches[i].candidates...)
		}
		return all
	})
	files := r.input.Files
	switch {
	case unreadable != nil && unreadable.Entangled:
		return unreadable
	case unreadable != nil, objects == 0 && results.Failed():
	case objects == 0 && len(files.Input) > 0 && !files.Function && !slices.ContainsFunc(r.input.Stream.Items, manifest.Item.HasContent):
		return errors.New("the input is empty; if a command before this one should have given the manifests, it may have failed")
	case objects == 0 && files.ObjectsOptional:
	default:
		results = r.pass.Conclude(results, candidates)
	}
	result.Edits = r.edits
	result.Add(results.Condense())
	return nil //nolint:nilerr // an unreadable item is among the results
}
