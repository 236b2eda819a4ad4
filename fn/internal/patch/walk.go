package patch

import (
	"slices"
	"strconv"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// place is a value with its built-in type, which is nil if not known.
type place struct {
	value any
	typ   *schema.Type
}

// action returns the new value for the place at the end of a path.
type action func(place) (any, *report.Fault)

// removed is the value of an action that removes its place.
type removed struct{}

// walker follows one path, acts at its end, and copies what is above a change.
type walker struct {
	op Operation
	do action
	*drafts
	// embedded is set inside a string, where even keys are part of a value.
	embedded bool
}

func (w *walker) adds() bool { return w.op.Op == "add" }

// descend goes on from the value under a key, by a path that is not empty.
func (w *walker) descend(at place, key string, path tree.Path) (any, *report.Fault) {
	switch v := at.value.(type) {
	case tree.Map:
		return w.inMap(v, at.typ, key, path)
	case []any:
		return w.inList(v, at.typ, path)
	case string:
		return w.inString(v, path)
	case nil:
		return w.absent(at.typ, key, path, func() *report.Fault { return report.Faultf("is null") })
	}
	return nil, report.Faultf("is %v, so the path cannot go on to %q", report.Words(schema.Describe(at.value)), path[0])
}

// absent handles a parent that is missing or null. It returns nil to leave it so.
func (w *walker) absent(t *schema.Type, key string, path tree.Path, why func() *report.Fault) (any, *report.Fault) {
	_, isSelector := tree.ParseSelector(path[0])
	isList := t.Is(schema.List) || t == nil && (path[0] == "-" || path[0] == "0" || isSelector)
	switch {
	case path[0] == "*" && (t == nil || isList):
		return nil, nil
	case w.adds() && w.op.CreateParents:
		var empty any = tree.Map{}
		if isList {
			empty = []any{}
		}
		v, fault := w.descend(place{empty, t}, key, path)
		if fault != nil || tree.Equal(v, empty) {
			return nil, fault
		}
		return v, nil
	case w.op.Optional:
		return nil, nil
	case w.adds():
		return nil, report.Faultf("%v; set createParents: true to make it, or optional: true to skip it", why())
	}
	return nil, why()
}

func (w *walker) inMap(m tree.Map, t *schema.Type, parentKey string, path tree.Path) (v any, fault *report.Fault) {
	key, rest := path[0], path[1:]
	old, present := m[key]
	at := place{old, t.Child(key, old)}
	if old == nil && parentKey == "metadata" && (key == "labels" || key == "annotations") && !w.embedded && (len(rest) > 0 || !present && !w.adds()) {
		at.value, present = tree.Map{}, true
	}
	switch {
	case key == "-" && !present && len(rest) == 0 && w.adds():
		return nil, report.Faultf(`"-" appends to a list, and this is a map; end the path with the key to add`)
	case len(rest) == 0 && w.adds() && w.op.IfAbsent && old != nil:
		return m, nil
	case len(rest) == 0 && (present || w.adds()):
		v, fault = w.do(at)
	case len(rest) == 0 && w.op.Optional:
		return m, nil
	case len(rest) == 0:
		fault = w.missingKey(m, t, path)
	case present:
		v, fault = w.descend(at, key, rest)
	case t.Is(schema.Struct) && at.typ == nil && !w.op.CreateParents, t.Is(schema.Map) && t.Elem.Is(schema.String) && !w.op.Optional:
		fault = w.missingKey(m, t, path) // a misspelling or an unescaped slash, not an absent parent
	default:
		v, fault = w.absent(at.typ, key, rest, func() *report.Fault { return w.missingKey(m, t, path) })
	}
	switch {
	case fault != nil:
		return nil, fault.Under(key)
	case tree.Same(v, at.value) && (present || len(rest) > 0):
		return m, nil
	}
	if m = w.ownMap(m); v == (removed{}) {
		delete(m, key)
	} else {
		m[key] = v
	}
	return m, nil
}

func (w *walker) inList(list []any, t *schema.Type, path tree.Path) (any, *report.Fault) {
	token, rest := path[0], path[1:]
	inserts := w.adds() && len(rest) == 0
	if token == "*" && !inserts {
		return w.inEach(list, t, rest)
	}
	i, fault := w.locate(list, token, inserts)
	if fault != nil {
		return nil, fault.Under(token)
	}
	if i < 0 {
		return list, nil
	}
	if inserts {
		v, _ := w.do(place{typ: t.Element()})
		if w.op.IfAbsent && w.holds(list, v) {
			return list, nil
		}
		return w.splice(list, i, i, v), nil
	}
	v, fault := w.element(place{list[i], t.Element()}, rest)
	switch {
	case fault != nil:
		return nil, fault.Under(token)
	case v == (removed{}):
		return w.splice(list, i, i+1), nil
	case tree.Same(v, list[i]):
		return list, nil
	}
	return w.set(list, i, v), nil
}

func (w *walker) element(at place, rest tree.Path) (any, *report.Fault) {
	if len(rest) == 0 {
		return w.do(at)
	}
	return w.descend(at, "", rest)
}

func (w *walker) inEach(list []any, t *schema.Type, rest tree.Path) (any, *report.Fault) {
	results := make([]any, 0, len(list))
	for i, element := range list {
		v, fault := w.element(place{element, t.Element()}, rest)
		if fault != nil && w.embedded {
			return nil, fault.Under(strconv.Itoa(i))
		} else if fault != nil {
			return nil, fault.Under(tree.Address(list, i, tree.Identify(t, list)))
		}
		if v != (removed{}) {
			results = append(results, v)
		}
	}
	if slices.EqualFunc(list, results, tree.Same) {
		return list, nil
	}
	return results, nil
}

// locate returns the index that a token means, or -1 to skip the operation.
func (w *walker) locate(list []any, token string, inserts bool) (int, *report.Fault) {
	var missing *report.Fault
	i, isIndex := tree.Index(token)
	selector, isSelector := tree.ParseSelector(token)
	switch {
	case token == "-" && inserts:
		return len(list), nil
	case isIndex && (i < len(list) || i == len(list) && inserts):
		return i, nil
	case isIndex:
		missing = report.Faultf("not found: the list has %d elements, counted from 0", len(list))
	case isSelector:
		found := w.matching(list, selector)
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return 0, report.Faultf("%d elements match, so it is not clear which one is meant; add a field to the selector, or use an index", len(found))
		}
		if w.op.Optional {
			return -1, nil
		}
		missing = w.missingElement(list, selector)
	case token == "-" || token == "*":
		return 0, report.Faultf(`"-" is only for the end of an add, which cannot end in "*"`)
	default:
		return 0, report.Faultf("this is a list, which takes an index, [key=value], [=scalar], * or -%v", selectorHint(list, token))
	}
	if w.op.Optional {
		return -1, nil
	}
	return 0, missing
}
