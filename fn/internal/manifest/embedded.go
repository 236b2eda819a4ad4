package manifest

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Embedded is a YAML or JSON document that a string holds for another program.
// Its keys are the text that they are written as.
type Embedded struct {
	// Value holds scalars that remember their tag or spelling. They may be moved
	// about in it; whatever else reads one must go through Plain.
	Value any

	stream *Stream
	index  int
	doc    *Document // nil if the string holds only comments

	evenJSON *bool // nil until it is asked for
}

// ReadEmbedded reads a string that holds one document, or none.
func ReadEmbedded(text string) (*Embedded, *report.Fault) {
	e := &Embedded{stream: Whole(File{Text: text})}
	for i, item := range e.stream.Items {
		item.dialect, item.unended = embedded, false
		doc, err := item.Parse()
		switch {
		case err != nil:
			return nil, report.Faultf("the path goes on inside this string, which is not YAML or JSON: %v", err)
		case !item.HasContent():
		case e.doc != nil:
			return nil, report.Faultf("the path goes on inside this string, which holds more than one document")
		default:
			e.Value, e.index, e.doc = doc.Value, i, doc
		}
	}
	return e, nil
}

// IsEmpty reports whether the string holds no more than comments.
func (e *Embedded) IsEmpty() bool { return e.doc == nil }

// MayBeJSON reports whether the document is one that its program may read as JSON: all of it
// stands in brackets. An empty one goes by the name of its file.
func (e *Embedded) MayBeJSON(name string) bool {
	if e.IsEmpty() {
		return strings.HasSuffix(name, ".json")
	}
	return e.doc.isJSON || e.doc.root != nil && e.doc.root.Style&yaml.FlowStyle != 0
}

// Rewrite returns the string, changed to hold v. An empty one starts a document
// in the format that the name of its file suggests.
func (e *Embedded) Rewrite(v any, name string) (string, *report.Fault) {
	if e.IsEmpty() {
		return start(e.stream.Source(nil), v, name), nil
	}
	e.doc.spelling.inherit(e.Value, v)
	text, inPlace := e.doc.Rewrite(v)
	if !inPlace {
		return "", report.Faultf("the document in this string cannot be changed without losing its format; replace the whole string")
	}
	edits := make([]Edit, len(e.stream.Items))
	edits[e.index].Text = text
	return e.stream.Source(edits), nil
}

func start(comments string, v any, name string) string {
	if strings.TrimSpace(comments) == "" {
		comments = ""
	}
	if comments == "" && strings.HasSuffix(name, ".json") {
		return tree.JSON(v) + "\n"
	}
	e := encoder{out: []byte(comments), newline: newlineOf(comments), step: 2}
	if comments != "" && !strings.HasSuffix(comments, "\n") {
		e.write(e.newline)
	}
	e.document(v)
	return string(e.out)
}

// Plain returns a part of an embedded document as an ordinary value.
func Plain(v any) any {
	switch v := v.(type) {
	case verbatim:
		return v.plain()
	case tree.Map:
		m := make(tree.Map, len(v))
		for key, child := range v {
			m[key] = Plain(child)
		}
		return m
	case []any:
		list := slices.Clone(v)
		for i, element := range v {
			list[i] = Plain(element)
		}
		return list
	}
	return v
}

// Spells reports whether a scalar of an embedded document is v to every reader, as 1.0 is 1.
func Spells(written, v any) bool {
	const exactDigits = 15
	w, ok := written.(verbatim)
	return ok && w.tag == "" && tree.Same(w.plain(), v) && (v == nil || len(w.text) <= exactDigits && w.isJSON())
}

// Untag returns the text of a tagged string, such as !Sub "x", and a way to give other text its tag.
func Untag(written any) (text string, retag func(string) any, isTagged bool) {
	w, _ := written.(verbatim)
	return w.text, func(text string) any { return verbatim{w.tag, text, w.style} }, w.tag != ""
}

// Spelt returns the value at a path as an embedded document would hold it, with spellings
// such as no and 0755. It returns nil if that says no more than the ordinary value does.
func (d *Document) Spelt(path tree.Path) any {
	_, n, found := d.find(path)
	if !found {
		return nil
	}
	values := decoder{spelling: newSpelling(), limit: report.MaxObject}
	v := values.value(n)
	if values.fault != nil || tree.Equal(v, Plain(v)) {
		return nil
	}
	return v
}

// Respell returns v with the spelling of each scalar that a value from Spelt has in the same place.
// With onlyJSON, it takes only the spellings that JSON has too.
func Respell(v, spelt any, onlyJSON bool) any {
	switch spelt := spelt.(type) {
	case verbatim:
		if v != nil && tree.Same(v, spelt.plain()) && (!onlyJSON || spelt.isJSON()) {
			return spelt
		}
	case tree.Map:
		if m, isMap := v.(tree.Map); isMap {
			m = tree.Clone(m)
			for key, field := range m {
				m[key] = Respell(field, spelt[key], onlyJSON)
			}
			return m
		}
	case []any:
		if list := slices.Clone(tree.At[[]any](v)); len(list) == len(spelt) && len(list) > 0 {
			for i := range list {
				list[i] = Respell(list[i], spelt[i], onlyJSON)
			}
			return list
		}
	}
	return v
}
