package derive

import (
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// object is an object without its host's annotations, and without its parsed text.
type object struct {
	value tree.Map
	ref   report.Ref
	at    manifest.Position
}

func (o object) errorf(problem string) report.Result {
	return report.Result{Severity: report.Error, Message: o.at.String() + ": " + o.ref.String() + ": " + problem, Ref: o.ref}
}

// read returns the objects that mutations can touch, and the stream that keeps their documents.
// known holds the objects of each text that has been read, since most of one side is found again in the other.
func read(files []manifest.File, known map[string][]object) ([]object, *manifest.Stream, error) {
	stream := manifest.Cut(files...)
	objects, err := readStream(stream, known)
	if manifest.IsEntangled(err) {
		stream = manifest.Whole(files...)
		objects, err = readStream(stream, known)
	}
	return objects, stream, err
}

func readStream(stream *manifest.Stream, known map[string][]object) (all []object, err error) {
	var unknown manifest.Stream
	var places []*manifest.Item
	for i, item := range stream.Items {
		if known[item.Text] == nil {
			unknown.Items, places = append(unknown.Items, item), append(places, &stream.Items[i])
		}
	}
	objects, errs := make([][]object, len(unknown.Items)), make([]error, len(unknown.Items))
	manifest.InParallel(unknown.Batches(), func(_ int, b manifest.Batch) {
		i := b.Start
		for doc, err := range manifest.ParseEach(b.Items) {
			errs[i] = err
			if err == nil {
				objects[i], errs[i] = objectsOf(doc)
				places[i].Keep(doc)
			}
			i++
		}
	})
	for i, item := range unknown.Items {
		known[item.Text] = objects[i]
		if errs[i] != nil {
			return nil, errs[i]
		}
	}
	all = make([]object, 0, len(stream.Items))
	for _, item := range stream.Items {
		all = append(all, known[item.Text]...)
	}
	return all, nil
}

func objectsOf(doc *manifest.Document) (objects []object, err error) {
	for _, o := range krm.Objects(doc) {
		if results := o.Check(); results != nil {
			return nil, results
		}
		visible, _ := krm.Hide(o.Value)
		if !krm.IsOurs(o.Ref) && !krm.IsKptfile(o.Ref) {
			objects = append(objects, object{visible, o.Ref, o.Position()})
		}
	}
	return objects, nil
}
