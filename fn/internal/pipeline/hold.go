package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
)

// errNeedsWholeSet ends a streaming run at a change that other objects must know of.
var errNeedsWholeSet = errors.New("a change concerns other objects")

// stream takes each item through all the mutations by itself.
func (r *run) stream(ctx context.Context) {
	r.eachBatch(ctx, func(n int) {
		r.work(n, r.input.documents(n), func(o krm.Object) mutation.Outcome {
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
	input := r.input.parse(func(work func(n int)) { r.eachBatch(ctx, work) })
	if ctx.Err() != nil {
		return
	}
	objects := make([]krm.Object, 0, len(input.Stream.Items))
	starts := make([]int, len(input.batches))
	for n := range input.batches {
		starts[n] = len(objects)
		for doc, err := range input.documents(n) {
			if err != nil {
				// What the mutations would say without this item could only mislead.
				r.eachBatch(ctx, func(n int) { r.work(n, input.documents(n), mutation.Unchanged) })
				return
			}
			objects = append(objects, r.subjectsIn(doc)...)
		}
	}
	outcomes := r.pass.ApplyAll(objects, r.inOrder)
	r.end = outcomes[len(objects)]
	r.eachBatch(ctx, func(n int) {
		next := starts[n] - 1
		r.work(n, input.documents(n), func(krm.Object) mutation.Outcome {
			next++
			return outcomes[next]
		})
		// What has been written can be freed, unless other runs share it.
		clear(outcomes[starts[n] : next+1])
		if input != r.input {
			input.parsed[n] = nil
		}
	})
}

// subjectsIn returns the objects of a document that mutations may change.
func (r *run) subjectsIn(doc *manifest.Document) []krm.Object {
	return slices.DeleteFunc(krm.Objects(doc), func(o krm.Object) bool { return !o.IsSound() || r.plan.Program.Owns(o.Ref) })
}

// parse returns the input with every item parsed.
func (in *Input) parse(eachBatch func(func(n int))) *Input {
	if in.parsed != nil {
		return in
	}
	ahead := *in
	ahead.parsed = make([][]parsedItem, len(in.batches))
	eachBatch(func(n int) {
		for doc, err := range manifest.ParseEach(in.batches[n].Items) {
			if err == nil {
				doc.Pack()
			}
			ahead.parsed[n] = append(ahead.parsed[n], parsedItem{doc, err})
		}
	})
	return &ahead
}
