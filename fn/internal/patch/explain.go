package patch

import (
	"fmt"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// missingKey says that a map lacks the first token of a path, what the map has,
// and what was probably meant. It also reports whether it has such a guess.
func (w *walker) missingKey(m tree.Map, t *kube.Type, path tree.Path) (*report.Fault, bool) {
	keys := tree.Keys(m)
	hint := schema.Suggest(path[0], keys)
	if hint == "" && t.Is(kube.Struct) && t.Field(path[0]) == nil {
		hint = schema.Suggest(path[0], t.FieldNames())
	}
	joined := keyWithSlash(m, path)
	nearParent := !tree.IsScalar(m[schema.Nearest(path[0], keys)])
	if joined == "" && !nearParent && len(path) > 1 && t.Is(kube.Map) && t.Elem.Accepts("") {
		joined = strings.Join(path, "/")
	}
	if joined != "" {
		hint = fmt.Sprintf("; in a key, / is written ~1: %s", tree.Escape(joined))
	}
	var advice report.Words
	if w.op.Op == "replace" && len(path) == 1 && w.op.Was == nil {
		advice = "; use add to create a key"
	}
	if len(keys) == 0 {
		return report.Faultf("not found: the map is empty%v%v", hint, advice), hint != ""
	}
	return report.Faultf("not found: the map has %v%v", w.private(report.List(keys)+hint), advice), hint != ""
}

// keyWithSlash returns the key of a map that the first tokens of a path spell
// together, or "".
func keyWithSlash(m tree.Map, path tree.Path) string {
	for n := len(path); n > 1; n-- {
		joined := strings.Join(path[:n], "/")
		if _, found := m[joined]; found {
			return joined
		}
	}
	return ""
}

// isMistake reports whether a map lacks the first token of a path through a
// misspelling or an unescaped slash. Neither optional nor * passes over that.
func (w *walker) isMistake(m tree.Map, t *kube.Type, path tree.Path) bool {
	key, goesOn := path[0], len(path) > 1
	everyElement := goesOn && path[1] == "*"
	switch {
	case keyWithSlash(m, path) != "":
		return true
	case w.op.acceptsGone():
		return false // it may be a misspelt key that was removed
	case t.Is(kube.Struct) && t.Field(key) == nil && goesOn:
		return !w.op.CreateParents || everyElement
	case t.Is(kube.Struct) && t.Field(key) == nil:
		return schema.Nearest(key, t.FieldNames()) != ""
	case t.Is(kube.Map) && t.Elem.Is(kube.String):
		return goesOn && !w.op.Optional
	case !t.Is(kube.Struct) && everyElement && !w.op.Optional:
		return tree.At[[]any](m, schema.Nearest(key, tree.Keys(m))) != nil
	}
	return false
}

// missingElement says that a selector chooses nothing, and what it could choose.
func (w *walker) missingElement(list []any, s tree.Selector) *report.Fault {
	var present, values []string
	for _, element := range list {
		if own, ok := tree.Select(element, s.Fields); ok {
			present, values = append(present, own.String()), append(values, own.Values[0])
		}
	}
	if len(present) == 0 {
		return report.Faultf("not found: none of the list's %d elements has what the selector compares", len(list))
	}
	return report.Faultf("not found: the list has %v", w.private(report.List(present)+schema.Suggest(s.Values[0], values)))
}

// private marks names that come from inside a string, and so are part of a value.
func (w *walker) private(names string) any {
	if w.embedded {
		return report.Data(names)
	}
	return names
}

func selectorHint(list []any, token string) string {
	for _, element := range list {
		if tree.Get(element, "name") == token {
			return fmt.Sprintf("; did you mean [name=%s]?", token)
		}
	}
	return ""
}
