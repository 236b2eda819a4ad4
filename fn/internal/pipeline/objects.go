package pipeline

import (
	"context"
	"errors"

	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// record is what is kept of an object once its item has been written.
type record struct {
	mutation.Candidate
	deleted bool
	// renamed is set if a mutation changed the object's identity.
	renamed *rename
}

// batch is a run of items that one goroutine works through, and what came of them.
type batch struct {
	*Run
	first, second *mutation.Pass

	records  []record
	results  report.Results
	observed []any
	images   []gate.Image
	// unreadable is the first item that could not be parsed.
	unreadable *manifest.Error
}

// mutate runs every item through the program.
func (r *Run) mutate(ctx context.Context) error {
	batches := r.Stream.Batches()
	passedLimit, err := r.mutateBatches(ctx, batches, manifest.InParallel)
	if passedLimit && len(batches) > 1 {
		// Which object got there first depends on the cores, so find the first in the input.
		_, err = r.mutateBatches(ctx, batches, manifest.InOrder)
	}
	return err
}

func (r *Run) mutateBatches(outer context.Context, batches []manifest.Batch, each func([]manifest.Batch, func(int, manifest.Batch))) (passedLimit bool, err error) {
	ctx, abort := context.WithCancelCause(outer)
	defer abort(nil)
	first := r.Program.NewPass(ctx, abort)
	var second *mutation.Pass
	if r.inPlace {
		second = r.Program.NewPass(ctx, abort)
	}
	edits := make([]manifest.Edit, len(r.Stream.Items))
	done := make([]batch, len(batches))
	_, err = report.UntilDone(ctx, func() (_ any, _ error) {
		each(batches, func(n int, b manifest.Batch) {
			if ctx.Err() == nil {
				done[n] = batch{Run: r, first: first, second: second, records: make([]record, 0, len(b.Items))}
				done[n].work(b.Items, edits[b.Start:], abort)
			}
		})
		return
	})
	if err != nil {
		return outer.Err() == nil, err
	}
	r.Edits = edits
	return false, r.gather(done, first, second)
}

func (b *batch) work(items []manifest.Item, edits []manifest.Edit, abort context.CancelCauseFunc) {
	i := -1
	for doc, err := range manifest.ParseEach(items) {
		i++
		if err == nil {
			edits[i] = b.document(doc)
			continue
		}
		e, _ := errors.AsType[*manifest.Error](err)
		if b.unreadable == nil {
			b.unreadable = e
		}
		b.results = append(b.results, report.Result{Severity: report.Error, Message: e.Error(), Ref: e.Object, Topic: e.Fault.Format})
		if _, isLimit := errors.AsType[report.Limit](e); isLimit {
			abort(e)
			return
		}
	}
}

func (b *batch) document(doc *manifest.Document) manifest.Edit {
	if doc.Value == nil {
		return manifest.Edit{}
	}
	o := krm.At(doc)
	v := b.object(o)
	switch {
	case v == nil:
		return manifest.Edit{Remove: true}
	case tree.Same(v, o.Value):
		return manifest.Edit{}
	}
	doc.Quoting = b.Program
	text, inPlace := doc.Rewrite(v)
	if len(text) > report.MaxObject && !manifest.IsList(v) {
		b.results = append(b.results, o.Errorf(nil, "%v", report.ErrGrown))
	} else if !inPlace {
		warning := o.Errorf(nil, "its YAML could not be edited in place, so it was written anew, without its comments")
		warning.Severity, warning.Topic = report.Warning, "re-encoded"
		b.results = append(b.results, warning)
	}
	return manifest.Edit{Text: text}
}

// object returns what to write for an object or a list, or nil for nothing.
func (b *batch) object(o krm.Object) tree.Map {
	b.results = append(b.results, b.Program.CheckRepeatedKeys(o)...)
	if manifest.IsList(o.Value) {
		return b.list(o)
	}
	if results := o.Check(); results != nil {
		b.results = append(b.results, results...)
		return o.Value
	}
	outcome := b.first.Apply(o)
	b.results = append(b.results, outcome.Results...)
	if b.second != nil && outcome.Value != nil && !outcome.Results.Failed() {
		b.results = append(b.results, b.second.Repeat(o, outcome)...)
	}
	tooling := b.Program.Owns(o.Ref)
	if !tooling {
		b.records = append(b.records, b.record(o, outcome))
	}
	forCluster := !tooling && !krm.IsLocalConfig(outcome.Value)
	if b.job.Observe != nil && !tooling {
		if observed := b.job.Observe(o, outcome); observed != nil {
			b.observed = append(b.observed, observed)
		}
	}
	if forCluster && b.needImages {
		b.images = gate.AppendImages(b.images, o.Value, outcome.Value, outcome.Privacy())
	}
	if !forCluster && !b.job.Function {
		return nil
	}
	return outcome.Value
}

func (b *batch) list(o krm.Object) tree.Map {
	items := tree.At[[]any](o.Value, "items")
	kept := make([]any, 0, len(items))
	for i, item := range items {
		if item == nil {
			kept = append(kept, nil)
		} else if v := b.object(o.Member(i)); v != nil {
			kept = append(kept, v)
		}
	}
	if tree.Equal(items, kept) {
		return o.Value
	}
	return tree.With(o.Value, kept, "items")
}
