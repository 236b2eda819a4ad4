package expr

import (
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// skeletons keeps the parsed form of the first outputs that a template gives.
// With the values left out, most templates give only one.
type skeletons struct {
	parsed sync.Map
	count  atomic.Int32
}

func (s *skeletons) parse(text string) ([]any, error) {
	if docs, ok := s.parsed.Load(text); ok {
		return docs.([]any), nil
	}
	docs, err := manifest.Patches(manifest.File{Text: text}, markerOpen)
	if err == nil && s.count.Add(1) <= 64 {
		s.parsed.Store(text, docs)
	}
	return docs, err
}

// Documents reads the output as YAML, and then puts the printed values into its
// scalars. t and base are the type and value that the documents will be merged into.
func (o Output) Documents(t *schema.Type, base any) ([]any, *report.Fault) {
	skeletons, fault := o.skeletons()
	docs := make([]any, len(skeletons))
	for i, skeleton := range skeletons {
		if docs[i], fault = o.fill(skeleton, t, base); fault != nil {
			return nil, fault
		}
	}
	return docs, fault
}

// Document returns one of the documents that Documents has given.
func (o Output) Document(i int, t *schema.Type, base any) (any, *report.Fault) {
	skeletons, fault := o.skeletons()
	if fault != nil {
		return nil, fault
	}
	return o.fill(skeletons[i], t, base)
}

func (o Output) skeletons() ([]any, *report.Fault) {
	skeletons, err := o.template.skeletons.parse(o.skeleton)
	if err != nil {
		return nil, report.Faultf("the template's output is not YAML (what an action prints stays inside one scalar; toJson prints structure): %v", err)
	}
	return skeletons, nil
}

func (o Output) fill(skeleton any, t *schema.Type, base any) (v any, fault *report.Fault) {
	switch s := skeleton.(type) {
	case string:
		if strings.Contains(s, markerOpen) {
			return o.scalar(s, t, false), nil
		}
	case manifest.Blank:
		return nil, nil
	case manifest.Bare:
		return o.scalar(string(s), t, true), nil
	case []any:
		list := make([]any, len(s))
		for i, element := range s {
			if list[i], fault = o.fill(element, t.Element(), nil); fault != nil {
				return nil, fault
			}
		}
		return list, nil
	case tree.Map:
		m := make(tree.Map, len(s))
		for _, written := range tree.Keys(s) {
			key := o.plain(written)
			if _, repeated := m[key]; repeated {
				return nil, report.Faultf("the template gives the key %v twice", report.Value{V: key})
			}
			old := tree.Get(base, key)
			if m[key], fault = o.fill(s[written], t.Child(key, old, s[written]), old); fault != nil {
				return nil, fault
			}
		}
		return m, nil
	}
	return skeleton, nil
}

func (o Output) plain(text string) string {
	if !strings.Contains(text, markerOpen) {
		return text
	}
	return o.expand(text, func(_, value string) string { return value })
}

// Value returns the whole output as one scalar for a field of type t. Where the
// type is not known, that is a string.
func (o Output) Value(t *schema.Type) any {
	if len(o.printed) == 0 {
		return o.skeleton
	}
	return o.scalar(o.skeleton, t, false)
}

// scalar gives a scalar that holds printed values the type of its field. Text
// that does not fit the type stays text, for the outcome checks to report.
func (o Output) scalar(skeleton string, t *schema.Type, bare bool) any {
	text := o.plain(skeleton)
	known := t != nil && t.Kind != schema.Any
	if before, p, after, _ := o.next(skeleton); p.isJSON && before == "" && after == "" && (bare || known && !t.Is(schema.String)) {
		doc, err := manifest.Item{Text: "[" + text + "]"}.Parse()
		if err != nil {
			return text
		}
		v := doc.Value.([]any)[0]
		if s, isString := v.(string); isString && known {
			return typed(s, t)
		} else if v == nil || !t.Is(schema.String) {
			return v
		}
	}
	if known {
		return typed(text, t)
	}
	if v, err := manifest.Resolve(text); bare && text != "" && err == nil {
		return v
	}
	return text
}

func typed(text string, t *schema.Type) any {
	switch t.Kind {
	case schema.Integer, schema.IntOrString:
		if v, _ := manifest.Resolve(text); v != nil && t.Accepts(v) {
			return v
		}
	case schema.Boolean:
		if b, err := strconv.ParseBool(text); err == nil && len(text) > 1 {
			return b
		}
	}
	return text
}
