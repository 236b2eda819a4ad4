package pipeline

import (
	"iter"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// Files are the texts that an input is read from.
type Files struct {
	// Support holds the Release and the objects given beside it. They are never written.
	Support []manifest.File
	Input   []manifest.File
	// Stream, if set, is Input as the caller has cut it already.
	Stream *manifest.Stream
	// Function says that the input is a ResourceList, and that a host reads the output.
	Function bool
	// ObjectsOptional allows an input with no objects, and then runs no mutation.
	ObjectsOptional bool
}

// Input is the manifests, cut into items, and the objects given beside them. No
// run changes it, so many can share one.
type Input struct {
	Files  Files
	Stream *manifest.Stream
	// List is the input of a function, if it could be read.
	List *manifest.ResourceList

	support []krm.Object
	// releases are the Releases among those. doubtful are those that a plan may refuse, for a repeated key or a kind that is nearly ours.
	releases, doubtful []krm.Object
	catalog            *krm.Catalog
	batches            []manifest.Batch
	// parsed holds the documents of each batch, if the input has been parsed ahead.
	parsed [][]parsedItem
}

// parsedItem is a document, or the reason why its item has none.
type parsedItem struct {
	doc *manifest.Document
	err error
}

// read returns an input even with an error, so that a function can write its items back.
func read(files Files, cut func(...manifest.File) *manifest.Stream) (in *Input, err error) {
	in = &Input{Files: files, Stream: files.Stream}
	if in.Stream == nil {
		in.Stream = cut(files.Input...)
	}
	in.Stream.ParseOnce("CustomResourceDefinition") // as an object, and as a schema
	in.batches = in.Stream.Batches()
	if files.Function {
		in.List, err = in.Stream.ResourceList()
	}
	if err == nil {
		in.support, err = readObjects(files.Support)
	}
	in.releases = krm.ReleasesAmong(in.support)
	in.doubtful = slices.DeleteFunc(slices.Clone(in.support), func(o krm.Object) bool { return o.Repeats() == nil && o.CheckNearlyABlock() == nil })
	in.catalog = krm.NewCatalog(in.support, in.Stream.Items)
	return in, err
}

func readObjects(files []manifest.File) (objects []krm.Object, err error) {
	var results report.Results
	for _, file := range files {
		found, err := krm.ReadObjects(file)
		results = append(results, report.Of(err)...)
		objects = append(objects, found...)
	}
	if results != nil {
		return objects, results
	}
	return objects, nil
}

// documents yields the documents of batch n.
func (in *Input) documents(n int) iter.Seq2[*manifest.Document, error] {
	if in.parsed == nil {
		return manifest.ParseEach(in.batches[n].Items)
	}
	return func(yield func(*manifest.Document, error) bool) {
		for _, item := range in.parsed[n] {
			if !yield(item.doc, item.err) {
				return
			}
		}
	}
}

// lastItem returns the index of the item that is followed by what is created with no match.
func (in *Input) lastItem() int {
	if in.List != nil {
		return in.List.LastItem()
	}
	return len(in.Stream.Items) - 1
}
