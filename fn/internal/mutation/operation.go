package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/patch"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func (o *operation) apply(s *scope, patcher *patch.Patcher) *report.Fault {
	if fault := patcher.CloseIf(func(path tree.Path) bool { return o.readsString(s, path) }); fault != nil {
		return fault
	}
	s.current = tree.At[tree.Map](patcher.Value)
	op, f := o.Operation, &filler{scope: s}
	if o.path != nil {
		op.Path = f.path(o.path)
	}
	if o.from != nil {
		op.From = f.path(o.from)
	}
	if f.fault != nil {
		return f.fault
	}
	if op.Op == "substitute" && (o.pattern != nil || o.value != nil) {
		op.Substitution = f.substitution(o)
		if f.fault != nil {
			return f.fault.Under(op.Path...)
		}
	}
	if o.value != nil {
		key := op.Path.Last()
		op.Value = func(t *kube.Type, old any) any { return f.value(o.value, t, expr.Replaced(key, old)) }
	}
	if o.was != nil {
		op.Was = func(t *kube.Type, old any) any { return f.value(o.was, t, old) }
	}
	if op.Op != "remove" && op.Op != "test" && op.Was == nil && slices.Equal(op.Path, tree.Path{"metadata", "namespace"}) && s.passesOverNamespace() {
		return nil
	}
	s.namedLocalConfig = s.namedLocalConfig || slices.Contains(op.Path, krm.LocalConfig) || slices.Contains(op.From, krm.LocalConfig)
	s.site.image.noteDigest(op.Op != "test" && slices.Contains(op.Path, "digest"))
	fault := patcher.Batch(op)
	if f.fault != nil {
		return f.fault.Under(op.Path...)
	}
	return fault
}

// readsString reports whether the operation's templates may read the string at a path in the site.
func (o *operation) readsString(s *scope, path tree.Path) bool {
	if len(o.reads) == 0 {
		return false
	}
	if s.rule.at != "" {
		return o.reads.Touches("object") || o.reads.Touches("item")
	}
	return o.reads.Touches(tree.Path{"object"}.Child(path...)...)
}

// filler runs the templates of one operation, and keeps the first fault.
type filler struct {
	scope *scope
	fault *report.Fault
}

func (f *filler) execute(t *expr.Template) expr.Output {
	var out expr.Output
	if f.fault == nil {
		out, f.fault = f.scope.execute(t)
	}
	return out
}

// path keeps each printed value within one key, unless it begins the path.
func (f *filler) path(t *expr.Template) tree.Path {
	path, err := tree.ParsePath(f.execute(t).Expand(func(before, value string) string {
		if before == "" {
			return value
		}
		return tree.Escape(value)
	}))
	if err != nil && f.fault == nil {
		f.fault = report.Faultf("the template gave no path: %v", report.Words(err.Error()))
	}
	return path
}

// value runs the templates in v, for a place of type t that holds old.
func (f *filler) value(v any, t *kube.Type, old any) any {
	switch v := v.(type) {
	case *expr.Template:
		return f.execute(v).Value(t, old)
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = f.value(element, t.Element(), nil)
		}
		replaced := tree.At[[]any](old)
		if t == nil && len(replaced) > 0 {
			for j, i := range tree.Counterparts(replaced, list, nil) {
				if i >= 0 {
					list[j] = f.value(v[j], nil, replaced[i])
				}
			}
		}
		return list
	case []templatedField:
		m := make(tree.Map, len(v))
		for _, field := range v {
			key := tree.Text(f.value(field.key, nil, nil))
			m[key] = f.value(field.value, t.Field(key), expr.Replaced(key, tree.Get(old, key)))
		}
		if len(m) < len(v) && f.fault == nil {
			f.fault = report.Faultf("the templates in the value give one key twice")
		}
		return m
	}
	return v
}
