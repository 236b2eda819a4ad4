package patch

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// place is a value with its built-in type and the one that a CRD declares.
// Each is nil if not known.
type place struct {
	value         any
	typ, declared *kube.Type
}

// known returns the type that says most of the place.
func (p place) known() *kube.Type {
	if p.declared != nil && (p.typ == nil || p.typ.Is(kube.Any)) {
		return p.declared
	}
	return p.typ
}

// entry returns the place of a value under a key of this map.
func (p place) entry(key string, v any) place {
	return place{v, p.typ.Child(key, v), p.declared.Field(key)}
}

// element returns the place of a value in this list.
func (p place) element(v any) place { return place{v, p.typ.Element(), p.declared.Element()} }

// action returns the new value for the place at the end of a path.
type action func(place) (any, *report.Fault)

// removed is the value of an action that removes its place.
type removed struct{}

// skipped is the value of an action that leaves its place as it is, even absent.
type skipped struct{}

// walker follows one path, acts at its end, and copies what is above a change.
type walker struct {
	op Operation
	do action
	*drafts
	// embedded is set inside a string, where even keys are part of a value.
	embedded bool
	// inJSON is set if that document may be read as JSON.
	inJSON bool
	// unmatched is set while the fault at hand is that a wildcard's selector chose nothing.
	unmatched bool
	// chosen counts the elements that the last such selector of the path has chosen.
	chosen int
	// entering, if set, stands for the first string on the path.
	entering *openDocument
}

func (w *walker) adds() bool { return w.op.Op == "add" }

// act does the operation at the end of its path, and records what that overwrites.
func (w *walker) act(at place) (any, *report.Fault) {
	v, fault := w.do(at)
	if fault == nil && w.adds() && w.op.Was == nil && !tree.IsScalar(at.value) {
		*w.op.overwritten = append(*w.op.overwritten, Overwrite{Old: at.value, New: v, Type: at.known()})
	}
	return v, fault
}

// recorded counts the overwrites so far.
func (w *walker) recorded() int { return len(*w.op.overwritten) }

// recordUnder puts a token before the paths of all overwrites but the first n.
func (w *walker) recordUnder(n int, token string) {
	all := *w.op.overwritten
	for i := n; i < len(all); i++ {
		all[i].Path = tree.Path{token}.Child(all[i].Path...)
	}
}

// descend goes on from the value under a key, by a path that is not empty.
func (w *walker) descend(at place, key string, path tree.Path) (any, *report.Fault) {
	if w.embedded && tree.IsScalar(at.value) && at.value != nil && manifest.Plain(at.value) == nil {
		// A null as it was spelt, which stays if nothing is put there.
		v, fault := w.descend(place{nil, at.typ, at.declared}, key, path)
		if v == nil {
			v = at.value
		}
		return v, fault
	}
	switch v := at.value.(type) {
	case tree.Map:
		return w.inMap(v, at, key, path)
	case []any:
		return w.inList(v, at, path)
	case string:
		return w.inString(v, key, path)
	case nil:
		return w.absent(at, key, path, func() (*report.Fault, bool) { return report.Faultf("is null"), false })
	}
	return nil, report.Faultf("is %v, so the path cannot go on to %q", report.Words(schema.Describe(at.value)), path[0])
}

// absent handles a parent that is missing or null. It returns nil to leave it so.
// why gives the fault, and whether that names what was probably meant.
func (w *walker) absent(at place, key string, path tree.Path, why func() (*report.Fault, bool)) (any, *report.Fault) {
	t := at.typ
	_, isSelector := tree.ParseSelector(strings.TrimPrefix(path[0], "*"))
	isList := t.Is(kube.List) || t == nil && (path[0] == "-" || path[0] == "0" || isSelector)
	switch {
	case path[0] == "*" && (t == nil || isList):
		return nil, nil
	case w.adds() && w.op.CreateParents:
		var empty any = tree.Map{}
		if isList {
			empty = []any{}
		}
		v, fault := w.descend(place{empty, t, at.declared}, key, path)
		if fault != nil || tree.Equal(v, empty) {
			return nil, fault
		}
		return v, nil
	case w.op.Optional, w.op.acceptsGone():
		return nil, nil
	}
	fault, suggests := why()
	w.unmatched = slices.ContainsFunc(path, isSelectingWildcard)
	if w.adds() && !suggests {
		return nil, report.Faultf("%v; set createParents: true to make it, or optional: true to skip it", fault)
	}
	return nil, fault
}

func (w *walker) inMap(m tree.Map, parent place, parentKey string, path tree.Path) (v any, fault *report.Fault) {
	key, rest := path[0], path[1:]
	old, present := m[key]
	at, recorded := parent.entry(key, old), w.recorded()
	if old == nil && parentKey == "metadata" && (key == "labels" || key == "annotations") && !w.embedded && (len(rest) > 0 || !present && !w.adds() && w.op.Was == nil) {
		at.value, present = tree.Map{}, true
	}
	switch {
	case key == "-" && !present && len(rest) == 0 && w.adds():
		return nil, report.Faultf(`"-" appends to a list, and this is a map; end the path with the key to add`)
	case len(rest) == 0 && w.adds() && w.op.IfAbsent && old != nil:
		return m, nil
	case len(rest) == 0 && (present || w.adds() || w.op.replacesNothing(at)):
		v, fault = w.act(at)
	case present:
		v, fault = w.descend(at, key, rest)
	case w.isMistake(m, parent.typ, path):
		fault, _ = w.missingKey(m, parent.typ, path)
	case len(rest) > 0:
		v, fault = w.absent(at, key, rest, func() (*report.Fault, bool) { return w.missingKey(m, parent.typ, path) })
	case w.op.Optional, w.op.acceptsGone():
		return m, nil
	default:
		fault, _ = w.missingKey(m, parent.typ, path)
	}
	w.recordUnder(recorded, key)
	switch {
	case fault != nil:
		return nil, fault.Under(key)
	case v == (skipped{}), tree.Same(v, at.value) && (present || len(rest) > 0):
		return m, nil
	}
	m = w.ownMap(m)
	if v == (removed{}) {
		delete(m, key)
	} else {
		m[key] = v
	}
	return m, nil
}
