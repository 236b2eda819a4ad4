package manifest

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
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

// Quoting knows what the built-in types do not say of a variable.
type Quoting interface {
	// ShapeOf returns all that is known of the type of an object.
	ShapeOf(report.Ref) kube.Shape
	// WasQuoted reports whether a patch wrote a variable in quotes.
	WasQuoted(variable string) bool
}

// WithQuoting returns the document with help for Rewrite to decide whether a new ${…} is a string.
func (d Document) WithQuoting(quoting Quoting) *Document {
	d.quoting = quoting
	return &d
}

// builtinQuoting knows no more than the built-in types.
type builtinQuoting struct{}

func (builtinQuoting) WasQuoted(string) bool { return false }

func (builtinQuoting) ShapeOf(ref report.Ref) kube.Shape {
	t, _ := kube.ForKind(ref.APIVersion, ref.Kind)
	return kube.Shape{Builtin: t}
}

// QuotedVariables returns the variables that stand in quotes in a file of patches.
func QuotedVariables(file File) (quoted []string) {
	if !strings.Contains(file.Text, "${") {
		return nil
	}
	docs, _ := Patches(file, "${") // a template need not be YAML
	tree.Walk(docs, func(v any) {
		if tree.IsVariable(v) {
			quoted = append(quoted, v.(string))
		}
	})
	return quoted
}

// markVariables returns a new value of the document with its new variables marked for the encoder.
func (d *Document) markVariables(v any) any {
	if d.isJSON || !mayHaveNewVariable(d.Value, v) {
		return v
	}
	return markVariables(d.Value, v, kube.Shape{}, cmp.Or(d.quoting, Quoting(builtinQuoting{})))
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
// With neither, or in place of another variable, it keeps the quotes of the patch.
func markVariables(old, v any, shape kube.Shape, quoting Quoting) any {
	if tree.Equal(old, v) {
		return v
	}
	switch v := v.(type) {
	case tree.Map:
		ref := RefOf(v)
		if shape.Builtin == nil && ref.APIVersion != "" && ref.Kind != "" {
			shape = quoting.ShapeOf(ref)
		}
		marked := make(tree.Map, len(v))
		for key, child := range v {
			marked[key] = markVariables(tree.Get(old, key), child, shape.Field(key, child), quoting)
		}
		return marked
	case []any:
		marked := slices.Clone(v)
		for i, s := range planList(tree.At[[]any](old), v) {
			marked[i] = markVariables(s.old, s.value, shape.Element(), quoting)
		}
		return marked
	}
	_, wasString := old.(string)
	t := shape.Type()
	switch {
	case !tree.IsVariable(v):
		return v
	case t != nil:
		return variable{v.(string), t.Is(kube.String)}
	case old != nil && !tree.IsVariable(old):
		return variable{v.(string), wasString}
	case quoting.WasQuoted(v.(string)):
		return variable{v.(string), true}
	}
	return v
}
