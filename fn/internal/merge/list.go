package merge

import (
	"slices"
	"strconv"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// lists merges two lists strategically. order is their $setElementOrder, if any.
func (m *Merger) lists(base, patch []any, shape kube.Shape, order []any) (any, *report.Fault) {
	mode, patch, fault := listDirective(patch)
	if fault != nil {
		return nil, fault
	}
	var merged []any
	t := shape.List()
	switch {
	case base == nil && len(patch) == 0:
		merged = patch
	case t != nil && t.Strategy == kube.Keyed && mode != "replace":
		if mode == "append" || mode == "flags" {
			return nil, report.Faultf("this list is merged by %q, so it needs no $patch: %v", t.Keys[0].Name, report.Words(mode))
		}
		merged, fault = m.keyed(base, patch, t, shape.Element(), order)
	default:
		patch, fault = m.newElements(patch, mode, shape)
		if fault == nil {
			merged, fault = m.unkeyed(base, patch, mode, shape, order)
		}
	}
	if fault == nil && base != nil && slices.EqualFunc(base, merged, tree.Same) {
		return base, nil
	}
	return merged, fault
}

// listDirective takes out the element that holds only a $patch, which speaks of
// the whole list.
func listDirective(patch []any) (mode string, rest []any, fault *report.Fault) {
	if len(patch) == 0 {
		return "", patch, nil // the very same list, which knows if it was computed
	}
	rest = make([]any, 0, len(patch))
	for _, element := range patch {
		e, _ := element.(tree.Map)
		directive, present := e[patchKey]
		switch {
		case !present || len(e) > 1:
			rest = append(rest, element)
		case mode != "":
			return "", nil, report.Faultf("the list has two $patch elements")
		case slices.Contains([]any{"merge", "replace", "append", "flags"}, tree.Get(directive)):
			mode = directive.(string)
		default:
			return "", nil, report.Faultf("$patch alone in a list is replace, append or flags, not %v; to delete an element, name it beside $patch: delete",
				report.Value{V: directive})
		}
	}
	return mode, rest, nil
}

// newElements resolves the directives inside elements that match nothing in the base.
func (m *Merger) newElements(patch []any, mode string, shape kube.Shape) ([]any, *report.Fault) {
	for i, element := range patch {
		if directive := tree.Get(element, patchKey); directive != nil {
			t := shape.List()
			if t == nil && mode == "" {
				return nil, m.noKey(patch)
			}
			return nil, report.Faultf("this list has no merge key, so $patch: %v cannot choose an element; use a jsonPatch with a [key=value] path",
				report.Value{V: directive})
		}
		mark := m.enter("*")
		v, fault := m.value(nil, element, shape.Element())
		if fault := m.leave(mark, fault, func() string { return strconv.Itoa(i) }); fault != nil {
			return nil, fault
		}
		patch[i] = v
	}
	return patch, nil
}

func (m *Merger) unkeyed(base, patch []any, mode string, shape kube.Shape, order []any) (merged []any, fault *report.Fault) {
	t := shape.List()
	switch {
	case mode == "replace":
		merged = patch
	case mode == "append":
		merged = appendArguments(base, patch)
	case mode == "flags":
		merged, fault = mergeFlags(base, patch)
	case t != nil && t.Strategy == kube.Set:
		if order == nil {
			order = patch
		}
		return arrange(slotsOf(base, appendMissing(appendMissing(nil, base), patch)), order, contentID), nil
	case mode == "merge", t == nil && !m.inKeyed && slices.ContainsFunc(base, isMap) && len(patch) > 0 && !tree.Equal(base, patch):
		return nil, m.noKey(base)
	case order != nil: // a directive has listed the elements that are to be there
		merged = patch
	default:
		merged = m.replace(base, patch, shape)
	}
	if fault != nil || order == nil {
		return merged, fault
	}
	return reorder(merged, order, shape.List())
}

func isMap(v any) bool {
	_, ok := v.(tree.Map)
	return ok
}

// noKey explains the two ways to patch a list whose merge key is not known.
func (m *Merger) noKey(list []any) *report.Fault {
	keys := tree.Identify(nil, list)
	if len(keys) == 0 || keys[0] == "" {
		keys = []string{"KEY"}
	}
	group, _ := m.Object.GroupVersion()
	return report.Faultf("no merge key is known for this list, so the patch would drop its other elements; "+
		"to merge, add {group: %q, kind: %s, path: %q, keys: [%s]} to spec.mergeKeys, or give the CRD in spec.schemas; "+
		"to replace it, add the element `- $patch: replace`",
		group, m.Object.Kind, m.At.Child(m.path...).String(), report.List(keys))
}

// contentID is text that two values share if they are equal.
func contentID(v any) string {
	if s, ok := v.(string); ok {
		return `"` + s
	}
	return tree.Text(v)
}

func setOf(list []any) map[string]bool {
	set := make(map[string]bool, len(list))
	for _, e := range list {
		set[contentID(e)] = true
	}
	return set
}

func appendMissing(base, more []any) []any {
	merged, present := append(make([]any, 0, len(base)+len(more)), base...), setOf(base)
	for _, e := range more {
		if id := contentID(e); !present[id] {
			merged, present[id] = append(merged, e), true
		}
	}
	return merged
}
