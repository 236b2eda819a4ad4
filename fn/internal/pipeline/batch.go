package pipeline

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// batch is the items that one goroutine works through, and what came of them.
type batch struct {
	*run
	// outcomeOf is asked about each sound object, in order.
	outcomeOf func(krm.Object) mutation.Outcome

	gathered
	objects int
	// candidates is nil if the pass has no more need of them.
	candidates []mutation.Candidate
	results    report.Results
	// added are the new objects that follow the item at hand.
	added []manifest.Added
	// unreadable is the first item that could not be parsed.
	unreadable *manifest.Error
}

// work makes the edits for batch n of the input.
func (r *run) work(n int, documents iter.Seq2[*manifest.Document, error], outcomeOf func(krm.Object) mutation.Outcome) {
	b, i := &r.batches[n], r.input.batches[n].Start
	*b = batch{run: r, outcomeOf: outcomeOf}
	if r.pass.NeedsCandidates() {
		b.candidates = make([]mutation.Candidate, 0, len(r.input.batches[n].Items))
	}
	for doc, err := range documents {
		if err == nil {
			r.edits[i] = b.item(i, doc)
		} else if !b.noteUnreadable(err) {
			return
		}
		i++
	}
}

// noteUnreadable reports whether the run goes on.
func (b *batch) noteUnreadable(err error) bool {
	e, _ := errors.AsType[*manifest.Error](err)
	if b.unreadable == nil {
		b.unreadable = e
	}
	b.results = append(b.results, e.Result())
	_, isLimit := errors.AsType[report.Limit](e)
	if isLimit {
		b.abort(e)
	}
	return !isLimit
}

func (b *batch) item(i int, doc *manifest.Document) manifest.Edit {
	o := krm.At(doc)
	v, firstObject := o.Value, len(b.Objects)
	if doc.Value != nil {
		v = b.object(o)
	}
	if i == b.input.lastItem() {
		b.results = append(b.results, b.end.Results...)
		b.takeFollowers(b.end)
	}
	if isResourceList(o) && b.added != nil {
		v = tree.With(v, b.appendAdded(slices.Clone(tree.At[[]any](v, "items"))), "items")
	}
	edit := b.edit(doc, o, v)
	for n := firstObject; n < len(b.Objects); n++ {
		rendered := &b.Objects[n]
		switch {
		case rendered.Text != "":
		case tree.Same(rendered.Value, v):
			rendered.Text = doc.Alone(edit, v)
		default: // a member of a list that could not be cut
			rendered.Text = manifest.Encode(rendered.Value)
		}
	}
	if b.added != nil {
		edit, b.added = b.input.Stream.Follow(i, edit, b.added), nil
	}
	if b.outputs.WithOutcomes && b.input.parsed == nil {
		doc.Pack() // its outcomes keep it
	}
	return edit
}

// isResourceList is true only of one that could not be cut into items, and so takes new objects as values.
func isResourceList(o krm.Object) bool {
	return o.Ref.Kind == "ResourceList" && manifest.IsList(o.Value)
}

func (b *batch) appendAdded(items []any) []any {
	for _, added := range b.added {
		items = append(items, added.Value)
	}
	b.added = nil
	return items
}

// edit returns the edit that makes a document hold v, or with nil removes it.
func (b *batch) edit(doc *manifest.Document, o krm.Object, v tree.Map) manifest.Edit {
	switch {
	case tree.Same(v, o.Value):
		return manifest.Edit{}
	case v == nil:
		return manifest.Edit{Remove: true}
	}
	text, inPlace := doc.WithQuoting(b.pass).Rewrite(v)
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
	b.results = append(b.results, b.plan.Program.CheckRepeatedKeys(o)...)
	if manifest.IsList(o.Value) {
		return b.list(o)
	}
	if results := o.Check(); results != nil {
		b.results = append(b.results, results...)
		return o.Value
	}
	if !b.plan.Program.Owns(o.Ref) {
		outcome := b.outcomeOf(o)
		v := b.take(outcome)
		b.takeFollowers(outcome)
		return v
	}
	if b.input.Files.Function {
		return o.Value
	}
	return nil
}

func (b *batch) takeFollowers(outcome mutation.Outcome) {
	for _, follower := range outcome.Followers {
		v := b.take(follower)
		if v != nil {
			b.added = append(b.added, manifest.Added{Value: v, Text: follower.Write(v, b.pass)})
			if b.outputs.WithObjects {
				b.Objects[len(b.Objects)-1].Text = b.added[len(b.added)-1].Text
			}
		}
	}
}

// take gathers what is wanted of an outcome, and returns what to write, or nil for nothing.
func (b *batch) take(outcome mutation.Outcome) tree.Map {
	source, local := outcome.Source, krm.IsLocalConfig(outcome.Value)
	b.results = append(b.results, outcome.Results...)
	b.objects++
	if b.candidates != nil {
		b.candidates = append(b.candidates, mutation.Candidate{Ref: outcome.Ref, LocalConfig: krm.IsLocalConfig(source.Value)})
	}
	if b.outputs.WithEffects {
		b.Effects = append(b.Effects, outcome.Effects())
	}
	if b.outputs.WithOutcomes && (outcome.Steps != nil || outcome.Results != nil || outcome.Readings != nil || outcome.Followers != nil) {
		b.Outcomes = append(b.Outcomes, outcome)
	}
	if b.outputs.WithDigest && outcome.Value != nil && !local {
		visible, _ := krm.Hide(outcome.Value)
		b.digests = append(b.digests, fmt.Sprintf("%x\n", sha256.Sum256([]byte(tree.JSON(visible)))))
	}
	if b.needsImages && b.outputs.WithInputImages && outcome.Write == nil {
		b.images = gate.AppendImages(b.images, nil, source.Value, report.Public)
	}
	if b.needsImages && !local {
		if outcome.Write != nil {
			source.Value = nil // it had no image before
		}
		b.images = gate.AppendImages(b.images, source.Value, outcome.Value, outcome.Privacy())
	}
	if local && !b.input.Files.Function {
		return nil
	}
	if b.outputs.WithObjects && outcome.Value != nil {
		b.Objects = append(b.Objects, rendered(outcome))
	}
	return outcome.Value
}

// rendered leaves the text to be filled in.
func rendered(outcome mutation.Outcome) Rendered {
	r := Rendered{Ref: manifest.RefOf(outcome.Value), Shown: outcome.Ref, Value: outcome.Value, Privacy: outcome.Privacy()}
	if r.Privacy == report.Public {
		r.Shown = r.Ref
	}
	if outcome.HoldsSecret() {
		r.Privacy = max(r.Privacy, report.SecretObject)
	}
	return r
}

func (b *batch) list(o krm.Object) tree.Map {
	items := tree.At[[]any](o.Value, "items")
	kept := make([]any, 0, len(items))
	for i, item := range items {
		if item == nil {
			kept = append(kept, nil)
		} else {
			v := b.object(o.Member(i))
			if v != nil {
				kept = append(kept, v)
			}
		}
		if isResourceList(o) {
			kept = b.appendAdded(kept)
		}
	}
	if tree.Equal(items, kept) {
		return o.Value
	}
	return tree.With(o.Value, kept, "items")
}
