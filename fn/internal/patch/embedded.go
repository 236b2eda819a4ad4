package patch

import (
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// inString goes on inside a string that holds a YAML or JSON document, and
// writes the change back in that document's own format.
func (w *walker) inString(text string, path tree.Path) (any, *report.Fault) {
	stream := manifest.Whole(manifest.File{Text: text})
	var doc *manifest.Document
	var index int
	for i, item := range stream.Items {
		parsed, err := item.Parse()
		switch {
		case err != nil:
			return nil, report.Faultf("the path goes on inside this string, which is not YAML or JSON: %v", err)
		case parsed.Value != nil && doc != nil:
			return nil, report.Faultf("the path goes on inside this string, which holds more than one document")
		case parsed.Value != nil:
			doc, index = parsed, i
		}
	}
	if doc == nil || tree.IsScalar(doc.Value) {
		return nil, report.Faultf("is a string that holds no YAML or JSON map or list, so the path cannot go on to %q; in a key, / is written ~1", path[0])
	}
	inner := walker{op: w.op, do: w.do, drafts: &drafts{}, embedded: true}
	v, fault := inner.descend(place{value: doc.Value}, "", path)
	if fault != nil || tree.Same(v, doc.Value) {
		return text, fault
	}
	edits := make([]manifest.Edit, len(stream.Items))
	var inPlace bool
	if edits[index].Text, inPlace = doc.Rewrite(v); !inPlace {
		return nil, report.Faultf("the document in this string cannot be changed without losing its format; replace the whole string")
	}
	return stream.Text(edits), nil
}
