// Package merge merges a patch into a value, by RFC 7386 or by Kubernetes'
// strategic merge. One walker does both; they differ in lists and directives.
package merge

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// The directives of a strategic merge patch.
const (
	patchKey      = "$patch"
	retainKeysKey = "$retainKeys"
	orderPrefix   = "$setElementOrder/"
	deletePrefix  = "$deleteFromPrimitiveList/"
)

// IsDirective reports whether a key instructs a strategic merge.
func IsDirective(key string) bool {
	return key == patchKey || key == retainKeysKey || strings.HasPrefix(key, orderPrefix) || strings.HasPrefix(key, deletePrefix)
}

// Merger merges patches, and remembers what they replaced and sought to delete.
type Merger struct {
	// Strategic selects the strategic merge in place of RFC 7386.
	Strategic bool
	// Object and At say where the base is, for the fix that an error shows.
	Object report.Ref
	At     tree.Path
	// AllowNearMiss lets a patch add a container that looks meant for one that is there.
	AllowNearMiss bool
	// Replaced are the maps and lists that a patch replaced without saying so.
	Replaced  []Replacement
	Deletions []Deletion

	path      []string // to the value being merged, with * for list elements
	inKeyed   bool     // inside an element of a list that is merged by key
	fresh     bool     // inside a value that the base does not have
	keepNulls bool     // kubectl copies the nulls of a list element that it adds
}

// Merge returns base with the patch merged in, or nil if the patch deletes it.
// The patch wins; null removes a key; what the patch does not name stays, and is
// shared with base. If nothing changes, the result is base itself.
func (m *Merger) Merge(base, patch tree.Map, shape kube.Shape) (tree.Map, *report.Fault) {
	v, fault := m.maps(base, patch, shape)
	merged, _ := v.(tree.Map)
	return merged, fault
}

// value merges anything. Nil stands for absent, in the base and in the result.
func (m *Merger) value(base, patch any, shape kube.Shape) (any, *report.Fault) {
	switch patch := patch.(type) {
	case tree.Map:
		b, wasMap := base.(tree.Map)
		if !wasMap && patch[patchKey] == nil {
			m.replaced(base, patch, nil)
		}
		return m.maps(b, patch, shape)
	case []any:
		b, wasList := base.([]any)
		if !wasList {
			m.replaced(base, patch, nil)
		}
		if !m.Strategic {
			return m.replace(b, patch, shape), nil
		}
		return m.lists(b, patch, shape, nil)
	case manifest.Blank:
		return nil, report.Faultf("this element is a dash with nothing after it; remove the dash")
	}
	return patch, nil
}

// replace returns the patch's list, or the base if that is equal to it.
func (m *Merger) replace(base, patch []any, shape kube.Shape) []any {
	if base != nil && tree.Equal(base, patch) {
		return base
	}
	m.replaced(base, patch, shape.List())
	return patch
}

func (m *Merger) maps(base, patch tree.Map, shape kube.Shape) (any, *report.Fault) {
	result := draft{Map: base}
	if m.Strategic {
		directive := patch[patchKey]
		switch {
		case directive == "delete":
			return nil, nil
		case directive == "replace":
			result.Map = nil
		case shape.Builtin.Is(kube.Struct) && shape.Builtin.Strategy == kube.Replace:
			if len(patch) > 0 && patch[retainKeysKey] == nil {
				m.replaced(base, patch, shape.Builtin)
			}
			result.Map = nil
		case directive != nil && directive != "merge":
			return nil, report.Faultf("$patch on a map is merge, replace or delete, not %v", report.Value{V: directive})
		}
	}
	if result.Map == nil {
		defer func(fresh bool) { m.fresh = fresh }(m.fresh)
		result.Map, result.own, m.fresh = make(tree.Map, len(patch)), true, true
	}
	keys := tree.Keys(patch)
	for _, key := range keys {
		if m.Strategic && IsDirective(key) {
			continue
		}
		if fault := m.field(&result, patch, key, shape); fault != nil {
			return nil, fault
		}
	}
	if m.Strategic {
		if fault := m.directives(&result, patch, keys, shape); fault != nil {
			return nil, fault
		}
		dropAlternatives(&result, patch, shape.Builtin)
	}
	return result.Map, nil
}

func (m *Merger) field(result *draft, patch tree.Map, key string, shape kube.Shape) (fault *report.Fault) {
	base, v := result.Map[key], patch[key]
	if v == (manifest.Blank{}) {
		return checkBlank(base, key)
	}
	if m.Strategic && tree.Get(v, patchKey) == "delete" {
		m.deleting(key, base != nil, func() []string { return tree.Keys(result.Map) })
	}
	if !tree.IsScalar(v) || v != nil && hasEntries(base) {
		shape = shape.Field(key, base, v)
		mark, deletions := m.enter(key), len(m.Deletions)
		list, isList := v.([]any)
		if !m.fresh {
			defer func(keep bool) { m.keepNulls = keep }(m.keepNulls)
			m.keepNulls = isList && base != nil
		}
		order, ordered := patch[orderPrefix+key].([]any)
		if ordered && isList && m.Strategic {
			v, fault = m.lists(tree.At[[]any](base), list, shape, order)
		} else {
			v, fault = m.value(base, v, shape)
		}
		if otherContainers[key] != "" && patch[otherContainers[key]] == nil {
			seekElsewhere(m.Deletions[deletions:], result.Map, key)
		}
		if tree.IsScalar(patch[key]) {
			m.replaced(base, v, nil)
		}
		if fault := m.leave(mark, fault, func() string { return key }); fault != nil {
			return fault
		}
	}
	if v != nil || patch[key] == nil && m.fresh && m.keepNulls {
		result.set(key, v)
	} else {
		result.remove(key)
	}
	return nil
}

// checkBlank refuses a key with nothing after it where kubectl would delete something for it.
func checkBlank(base any, key string) *report.Fault {
	if base == nil || !tree.IsScalar(base) && !hasEntries(base) {
		return nil
	}
	return report.Faultf("the patch has nothing after this key, which kubectl would take for null and delete it; " +
		"write null to delete it, or leave the key out").Under(key)
}

// enter and leave go around the merge of a child. Leave puts the child's token
// before the paths found inside it, and asks for that token only if there are any.
func (m *Merger) enter(token string) (mark int) {
	m.path = append(m.path, token)
	return len(m.Replaced)
}

func (m *Merger) leave(mark int, fault *report.Fault, token func() string) *report.Fault {
	m.path = m.path[:len(m.path)-1]
	for i := mark; i < len(m.Replaced); i++ {
		m.Replaced[i].Path = tree.Path{token()}.Child(m.Replaced[i].Path...)
	}
	if fault != nil {
		return fault.Under(token())
	}
	return nil
}

// directives applies those that concern a map's other keys.
func (m *Merger) directives(result *draft, patch tree.Map, keys []string, shape kube.Shape) *report.Fault {
	for _, key := range keys {
		if !IsDirective(key) || key == patchKey {
			continue
		}
		list, isList := patch[key].([]any)
		if !isList {
			return report.Faultf("must be a list, not %v", report.Words(schema.Describe(patch[key]))).Under(key)
		}
		_, name, _ := strings.Cut(key, "/")
		current, present := result.Map[name].([]any)
		switch {
		case key == retainKeysKey:
			if fault := retain(result, patch, keys, list); fault != nil {
				return fault
			}
		case !present:
		case strings.HasPrefix(key, deletePrefix):
			unwanted, have := setOf(list), setOf(current)
			mark := m.enter(name)
			for _, e := range list {
				m.deleting(tree.Text(e), have[contentID(e)], func() []string { return namesOf(current, kube.Key{}) })
			}
			_ = m.leave(mark, nil, nil) // it was given no fault
			result.set(name, slices.DeleteFunc(slices.Clone(current), func(e any) bool { return unwanted[contentID(e)] }))
		case patch[name] == nil:
			ordered, fault := reorder(current, list, shape.Field(name, current).List())
			if fault != nil {
				return fault.Under(name)
			}
			result.set(name, ordered)
		}
	}
	return nil
}

func retain(result *draft, patch tree.Map, keys []string, retained []any) *report.Fault {
	for _, key := range keys {
		_, set := result.Map[key]
		if set && !IsDirective(key) && patch[key] != nil && !slices.Contains(retained, any(key)) {
			return report.Faultf("the patch sets %q, which its $retainKeys leaves out", key)
		}
	}
	for _, key := range tree.Keys(result.Map) {
		if !slices.Contains(retained, any(key)) {
			result.remove(key)
		}
	}
	return nil
}

// draft is a map that is copied before it is first changed.
type draft struct {
	tree.Map
	own bool
}

func (d *draft) set(key string, v any) {
	old, present := d.Map[key]
	if !present || !tree.Same(old, v) {
		d.claim()[key] = v
	}
}

func (d *draft) remove(key string) {
	if _, present := d.Map[key]; present {
		delete(d.claim(), key)
	}
}

func (d *draft) claim() tree.Map {
	if !d.own {
		d.Map, d.own = tree.Clone(d.Map), true
	}
	return d.Map
}
