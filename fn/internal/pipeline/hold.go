package pipeline

import (
	"context"
	"errors"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
)

// errNeedsWholeSet ends a streaming run at a change that other objects must know of.
var errNeedsWholeSet = errors.New("a change concerns other objects")

// stream takes each item through all the mutations by itself.
func (r *run) stream(ctx context.Context) {
	r.eachBatch(ctx, func(n int) {
		r.work(n, r.input, func(o krm.Object) mutation.Outcome {
			outcome := r.pass.Apply(o)
			if outcome.NeedsWholeSet {
				r.abort(errNeedsWholeSet)
			}
			return outcome
		})
	})
}

// hold parses every item, takes all the objects through the mutations together, and then writes.
func (r *run) hold(ctx context.Context) {
	const largeInput = 400 // batches, or about 6 MiB
	input := r.input.parse(func(work func(n int)) { r.eachBatch(ctx, work) }, len(r.input.batches) > largeInput)
	if ctx.Err() != nil {
		return
	}
	var objects []krm.Object
	starts := make([]int, len(input.batches))
	for n := range input.batches {
		starts[n] = len(objects)
		for doc, err := range input.documents(n) {
			if err != nil {
				// What the mutations would say without this item could only mislead.
				r.eachBatch(ctx, func(n int) { r.work(n, input, mutation.Unchanged) })
				return
			}
			for _, o := range krm.Objects(doc) {
				if o.IsSound() && !r.plan.Program.Owns(o.Ref) {
					objects = append(objects, o)
				}
			}
		}
	}
	outcomes := r.pass.ApplyAll(objects, r.inOrder)
	r.end = outcomes[len(objects)]
	r.eachBatch(ctx, func(n int) {
		next := starts[n] - 1
		r.work(n, input, func(krm.Object) mutation.Outcome {
			next++
			return outcomes[next]
		})
	})
}

// parse returns the input with every item parsed. shed saves memory at the cost of parsing changed items twice.
func (in *Input) parse(eachBatch func(func(n int)), shed bool) *Input {
	if in.parsed != nil {
		return in
	}
	ahead := *in
	ahead.parsed = make([][]parsedItem, len(in.batches))
	eachBatch(func(n int) {
		for doc, err := range manifest.ParseEach(in.batches[n].Items) {
			if shed && err == nil {
				doc.Shed()
			}
			ahead.parsed[n] = append(ahead.parsed[n], parsedItem{doc, err})
		}
	})
	return &ahead
}
