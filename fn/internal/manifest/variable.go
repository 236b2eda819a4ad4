package manifest

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// variable is a new string that is wholly ${…}. Another tool will put text in
// its place, so its quotes decide whether that text is read as a string.
type variable struct {
	text   string
	quoted bool
}

// style returns the style to write the variable in, given that of the scalar it replaces.
func (v variable) style(old yaml.Style) yaml.Style {
	if !v.quoted {
		return 0
	}
	return cmp.Or(old&quotedStyles, yaml.DoubleQuotedStyle)
}

// markVariables returns a new value of the document with its new variables marked for the encoder.
func (d *Document) markVariables(v any) any {
	if d.isJSON || !mayHaveNewVariable(d.Value, v) {
		return v
	}
	return markVariables(d.Value, v, nil)
}

func mayHaveNewVariable(old, v any) bool {
	if tree.Same(old, v) {
		return false
	}
	switch v := v.(type) {
	case tree.Map:
		for key, child := range v {
			if mayHaveNewVariable(tree.Get(old, key), child) {
				return true
			}
		}
	case []any:
		before := tree.At[[]any](old)
		for i, element := range v {
			if i < len(before) && mayHaveNewVariable(before[i], element) || i >= len(before) && mayHaveNewVariable(nil, element) {
				return true
			}
		}
	}
	return tree.IsVariable(v)
}

// markVariables goes by the field's type, else by the value that is replaced.
// With neither, or in place of another variable, it leaves the quotes to the encoder.
func markVariables(old, v any, t *schema.Type) any {
	if tree.Equal(old, v) {
		return v
	}
	switch v := v.(type) {
	case tree.Map:
		if ref := RefOf(v); t == nil && ref.APIVersion != "" && ref.Kind != "" {
			t, _ = schema.ForKind(ref.APIVersion, ref.Kind)
		}
		marked := make(tree.Map, len(v))
		for key, child := range v {
			marked[key] = markVariables(tree.Get(old, key), child, t.Child(key, child))
		}
		return marked
	case []any:
		marked := slices.Clone(v)
		for i, s := range planList(tree.At[[]any](old), v) {
			marked[i] = markVariables(s.old, s.value, t.Element())
		}
		return marked
	}
	_, wasString := old.(string)
	switch {
	case !tree.IsVariable(v):
		return v
	case t != nil && !t.Is(schema.Any):
		return variable{v.(string), t.Is(schema.String)}
	case old == nil, tree.IsVariable(old):
		return v
	}
	return variable{v.(string), wasString}
}
