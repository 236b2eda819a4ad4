package pipeline

import (
	"context"
	"fmt"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// ReleaseFile is a file that holds one Release, whose mutations can be edited.
type ReleaseFile struct {
	name   string
	stream *manifest.Stream
	index  int
	doc    *manifest.Document
}

// OpenRelease finds the Release among the documents of a file.
func OpenRelease(file manifest.File) (*ReleaseFile, error) {
	stream := manifest.Whole(file)
	var objects []krm.Object
	files := map[report.Ref]*ReleaseFile{}
	for i, item := range stream.Items {
		doc, err := item.Parse()
		if err != nil {
			return nil, err
		}
		o := krm.At(doc)
		objects, files[o.Ref] = append(objects, o), &ReleaseFile{file.Name, stream, i, doc}
	}
	found := releasesAmong(objects)
	if len(found) != 1 {
		return nil, fmt.Errorf("%s must hold one Release, and holds %d", file.Name, len(found))
	}
	if v := found[0].Value["mutations"]; v != nil && tree.At[[]any](v) == nil {
		return nil, report.Results{found[0].Errorf(tree.Path{"mutations"}, "must be a list")}
	}
	return files[found[0].Ref], nil
}

// Mutations returns a document that holds the Release's mutations.
func (f *ReleaseFile) Mutations() string { return f.doc.Excerpt("mutations").Document("mutations") }

// With returns the file's text with the mutations of another file in place of
// its own, or after them, and what admission says of the result.
func (f *ReleaseFile) With(ctx context.Context, given manifest.File, after bool) (string, report.Results) {
	docs, err := manifest.Documents(given)
	if err != nil {
		return "", report.Of(err)
	}
	var mutations manifest.Excerpt
	if len(docs) == 1 {
		mutations = docs[0].Excerpt("mutations")
	}
	if mutations.List == nil {
		return "", report.Errorf("%s must hold one document: a list of mutations, or mutations: and such a list", given.Name)
	}
	if m := tree.At[tree.Map](docs[0].Value); len(m) > 1 && !krm.IsRelease(manifest.RefOf(m)) {
		return "", report.Errorf("%s has keys beside mutations, which would be lost: %s", given.Name, report.List(tree.Keys(tree.Without(m, "mutations"))))
	}
	edits := make([]manifest.Edit, len(f.stream.Items))
	var inPlace bool
	if edits[f.index].Text, inPlace = f.doc.Graft("mutations", mutations, after); !inPlace {
		return "", report.Errorf("%s cannot be edited without losing its comments and layout", f.name)
	}
	text := f.stream.Text(edits)
	var options Options
	options.Gates.TrustSets = true
	results := Validate(ctx, []manifest.File{{Name: f.name, Text: text}}, options)
	if results.Failed() {
		results = append(results, report.Errorf("%s is left as it was; the lines above are those that it would have had", f.name)...)
	}
	return text, results
}
