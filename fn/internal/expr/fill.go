package expr

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// skeletons keeps the parsed form of the first outputs that a template gives.
// With the values left out, most templates give only one.
type skeletons struct {
	parsed, documents sync.Map
	count             atomic.Int32
}

// readOutput is one output as patches, and as documents with their text.
type readOutput struct {
	patchesOnce, documentsOnce sync.Once
	patches                    []any
	err                        error
	documents                  []*manifest.Document
}

const mostSkeletons = 64

func (s *skeletons) parse(text string) ([]any, error) {
	if docs, ok := s.parsed.Load(text); ok {
		return docs.([]any), nil
	}
	docs, err := manifest.Patches(manifest.File{Text: text}, markerOpen)
	if err == nil && s.count.Add(1) <= mostSkeletons {
		s.parsed.Store(text, docs)
	}
	return docs, err
}

func (s *skeletons) withText(text string) []*manifest.Document {
	if docs, ok := s.documents.Load(text); ok {
		return docs.([]*manifest.Document)
	}
	docs, _ := manifest.Documents(manifest.File{Text: text}) // it has been parsed as patches
	if s.count.Add(1) <= mostSkeletons {
		s.documents.Store(text, docs)
	}
	return docs
}

// Documents reads the output as YAML, and then puts the printed values into its
// scalars. shape and base are those of the value that the documents will be merged
// into. A key with nothing after it, as a false if leaves one, is left out.
func (o Output) Documents(shape kube.Shape, base any) ([]any, *report.Fault) {
	skeletons, fault := o.skeletons()
	docs := make([]any, len(skeletons))
	for i := 0; i < len(docs) && fault == nil; i++ {
		docs[i], fault = o.Document(i, shape, base)
	}
	return docs, fault
}

// Document returns one of the documents that Documents has given.
func (o Output) Document(i int, shape kube.Shape, base any) (any, *report.Fault) {
	skeletons, fault := o.skeletons()
	if fault != nil {
		return nil, fault
	}
	if _, isMap := skeletons[i].(tree.Map); !isMap {
		return nil, report.Faultf("the template printed %v, where a map is needed", report.Value{V: strings.TrimSpace(o.String())})
	}
	doc, fault := o.fill(skeletons[i], shape, base)
	if doc == (manifest.Blank{}) {
		return tree.Map{}, fault
	}
	return doc, fault
}

// Standalone returns one of those documents as text that holds v, with the template's comments.
func (o Output) Standalone(i int, v tree.Map, quoting manifest.Quoting) string {
	o.read.documentsOnce.Do(func() { o.read.documents = o.template.skeletons.withText(o.skeleton) })
	if i >= len(o.read.documents) {
		return manifest.Encode(v)
	}
	text := o.read.documents[i].WithQuoting(quoting).Standalone(v)
	// Any marker that is left stands in a comment, which its value must not end.
	return o.expand(text, func(_, value string) string { return report.Line(value) })
}

func (o Output) skeletons() ([]any, *report.Fault) {
	o.read.patchesOnce.Do(func() { o.read.patches, o.read.err = o.template.skeletons.parse(o.skeleton) })
	e, failed := errors.AsType[*manifest.Error](o.read.err)
	if !failed {
		return o.read.patches, nil
	}
	lines := strings.Split(o.skeleton, "\n")
	line := o.plain(lines[min(max(e.Line, 1), len(lines))-1])
	return nil, report.Faultf("the template's output is not YAML at its line %d, %v: %v (what an action prints stays inside one scalar; toJson prints structure)",
		e.Line, report.Value{V: line}, report.Data(o.plain(e.Fault.Error())))
}

// fill returns manifest.Blank for a value that was left out, and for a map or
// list that holds nothing else.
func (o Output) fill(skeleton any, shape kube.Shape, base any) (any, *report.Fault) {
	switch s := skeleton.(type) {
	case string:
		if strings.Contains(s, markerOpen) {
			return o.scalar(s, shape.Type(), base, false), nil
		}
	case manifest.Bare:
		return o.scalar(string(s), shape.Type(), base, true), nil
	case []any:
		return o.fillList(s, shape, tree.At[[]any](base))
	case tree.Map:
		return o.fillMap(s, shape, base)
	}
	return skeleton, nil
}

func (o Output) fillMap(skeleton tree.Map, shape kube.Shape, base any) (any, *report.Fault) {
	m := make(tree.Map, len(skeleton))
	for _, written := range tree.Keys(skeleton) {
		key := o.plain(written)
		if _, repeated := m[key]; repeated {
			return nil, report.Faultf("the template gives the key %v twice", report.Value{V: key})
		}
		old := tree.Get(base, key)
		v, fault := o.fill(skeleton[written], shape.Field(key, old, skeleton[written]), Replaced(key, old))
		if fault != nil {
			return nil, fault
		}
		if v != (manifest.Blank{}) {
			m[key] = v
		}
	}
	if len(m) == 0 && len(skeleton) > 0 {
		return manifest.Blank{}, nil
	}
	return m, nil
}

func (o Output) fillList(skeleton []any, shape kube.Shape, base []any) (any, *report.Fault) {
	if len(skeleton) == 1 && o.isNoElement(string(tree.At[manifest.Bare](skeleton[0]))) {
		return tree.Computed([]any{}), nil
	}
	list, written := make([]any, 0, len(skeleton)), make([]any, 0, len(skeleton))
	for _, element := range skeleton {
		v, fault := o.fill(element, shape.Element(), nil)
		if fault != nil {
			return nil, fault
		}
		if v != (manifest.Blank{}) {
			list, written = append(list, v), append(written, element)
		}
	}
	if len(list) == 0 && len(skeleton) > 0 {
		return manifest.Blank{}, nil
	}
	if len(base) == 0 || shape.Builtin != nil {
		return list, nil
	}
	// Now that their keys are known, the elements can take the types of those that they replace.
	for j, i := range tree.Counterparts(base, list, shape.List()) {
		if i >= 0 {
			list[j], _ = o.fill(written[j], shape.Element(), base[i]) // it had no fault the first time
		}
	}
	return list, nil
}

func (o Output) plain(text string) string {
	if !strings.Contains(text, markerOpen) {
		return text
	}
	return o.expand(text, func(_, value string) string { return value })
}

// Value returns the whole output as one scalar, for a field of type t that holds
// old. Where neither says otherwise, that is a string.
func (o Output) Value(t *kube.Type, old any) any {
	if len(o.printed) == 0 {
		return Typed(o.skeleton, t, old, false)
	}
	return o.scalar(o.skeleton, t, old, false)
}

// scalar gives a scalar that holds printed values its type. What toJson printed
// is read as the value that it was, unless the field wants text.
func (o Output) scalar(skeleton string, t *kube.Type, old any, unquoted bool) any {
	text := o.plain(skeleton)
	before, p, after, _ := o.next(skeleton)
	if !p.isJSON || before != "" || after != "" {
		return Typed(text, t, old, unquoted)
	}
	_, wasText := old.(string)
	wantsText, isKnown := t.Is(kube.String) || !t.IsKnown() && wasText && !unquoted, t.IsKnown() || old != nil
	if !unquoted && (wantsText || !isKnown) {
		return text
	}
	doc, err := manifest.Item{Text: "[" + text + "]"}.Parse()
	if err != nil {
		return text
	}
	v := doc.Value.([]any)[0]
	if s, isString := v.(string); isString {
		return Typed(s, t, nil, false)
	}
	if wantsText {
		return text
	}
	return tree.Computed(v)
}
