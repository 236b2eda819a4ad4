// Package releasefile edits the mutations in the file of a Release, and changes nothing else in it.
package releasefile

import (
	"context"
	"errors"
	"fmt"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// File is a file that holds one Release, whose mutations can be edited.
type File struct {
	name   string
	stream *manifest.Stream
	index  int
	doc    *manifest.Document
}

// Open finds the Release among the documents of a file.
func Open(file manifest.File) (*File, error) {
	stream := manifest.Whole(file)
	var objects []krm.Object
	files := map[report.Ref]*File{}
	for i, item := range stream.Items {
		doc, err := item.Parse()
		if err != nil {
			return nil, err
		}
		o := krm.At(doc)
		objects, files[o.Ref] = append(objects, o), &File{file.Name, stream, i, doc}
	}
	found := krm.ReleasesAmong(objects)
	if len(found) != 1 {
		return nil, fmt.Errorf("%s must hold one Release, and holds %d", file.Name, len(found))
	}
	v := found[0].Value["mutations"]
	if v != nil && tree.At[[]any](v) == nil {
		return nil, report.Results{found[0].Errorf(tree.Path{"mutations"}, "must be a list")}
	}
	return files[found[0].Ref], nil
}

// Mutations returns a document that holds the Release's mutations.
func (f *File) Mutations() string { return f.doc.Excerpt("mutations").Document("mutations") }

// With returns the file's text with the mutations of another file in place of
// its own, or after them, and what Validate says of the result. If the other
// file is a Release, its spec is merged in.
func (f *File) With(ctx context.Context, given manifest.File, after bool) (string, report.Results) {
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
	m := tree.At[tree.Map](docs[0].Value)
	if len(m) > 1 && !krm.IsRelease(manifest.RefOf(m)) {
		return "", report.Errorf("%s has keys beside mutations, which would be lost: %s", given.Name, report.List(tree.Keys(tree.Without(m, "mutations"))))
	}
	edits := make([]manifest.Edit, len(f.stream.Items))
	edits[f.index].Text, err = f.graft(mutations, after, docs[0].Value)
	if err != nil {
		return "", report.Errorf("%s is left as it was: %v", f.name, err)
	}
	text := f.stream.Source(edits)
	var options pipeline.Options
	options.Gates.TrustSets = true
	results := pipeline.Validate(ctx, []manifest.File{{Name: f.name, Text: text}}, options)
	if results.Failed() {
		results = append(results, report.Errorf("%s is left as it was; the lines above are those that it would have had", f.name)...)
	}
	return text, results
}

var errLayout = errors.New("it cannot be edited without losing its comments and layout")

// graft returns the text of the Release with the mutations and spec of a given document.
func (f *File) graft(mutations manifest.Excerpt, after bool, given any) (string, error) {
	text, inPlace := f.doc.Graft("mutations", mutations, after)
	if !inPlace {
		return "", errLayout
	}
	if tree.Get(given, "spec") == nil {
		return text, nil
	}
	spec, isMap := tree.Get(given, "spec").(tree.Map)
	if !isMap {
		return "", errors.New("the spec of the given Release is not a map")
	}
	doc, err := manifest.Item{Text: text}.Parse()
	if err != nil {
		return "", err
	}
	release, fault := withSpec(tree.At[tree.Map](doc.Value), spec, len(mutations.List))
	if fault != nil {
		return "", fault
	}
	text, inPlace = doc.Rewrite(release)
	if !inPlace {
		return "", errLayout
	}
	return text, nil
}
