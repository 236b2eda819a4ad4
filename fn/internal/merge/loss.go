package merge

import (
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Replacement is a list that a patch replaced whole.
type Replacement struct {
	Path     tree.Path
	Old, New []any
	// Type is nil if nothing says how the list merges.
	Type *schema.Type
}

func (m *Merger) replace(base, patch []any, shape Shape) []any {
	if base != nil && tree.Equal(base, patch) {
		return base
	}
	if len(base) > 0 {
		m.Replaced = append(m.Replaced, Replacement{Old: base, New: patch, Type: shape.List()})
	}
	return patch
}

// Lost returns the entries, and the fields of entries, that the old list had and
// another lacks. A flag or a field that has a new value is not lost.
func (r Replacement) Lost(now []any) []string { return lostElements(r.Old, now, r.Type) }

func lostElements(old, now []any, t *schema.Type) (lost []string) {
	fields := tree.Identify(t, old, now)
	from := tree.Align(old, now, fields)
	if fields == nil {
		from = from.Pair(len(old))
	}
	became := make([]any, len(old))
	for j, i := range from {
		if i >= 0 {
			became[i] = now[j]
		}
	}
	flags := map[string]option{}
	present, _ := options(now)
	for _, o := range present {
		flags[o.name] = o
	}
	for i, element := range old {
		name := flagName(element)
		switch _, kept := flags[name]; {
		case name != "" && kept:
		case name == "" && i > 0 && flagName(old[i-1]) == old[i-1] && len(flags[flagName(old[i-1])].args) > 0:
		case became[i] == nil && fields != nil && fields[0] != "":
			lost = append(lost, tree.Address(old, i, fields))
		case became[i] == nil, fields == nil && !covers(became[i], element):
			lost = append(lost, tree.JSON(element))
		default:
			for _, field := range lostFields(element, became[i], t.Element()) {
				lost = append(lost, tree.Address(old, i, fields)+field)
			}
		}
	}
	return lost
}

// covers reports whether an element with no key may be another with changes
// made: they agree on most of the old one's scalar fields.
func covers(now, old any) bool {
	fields, isMap := old.(tree.Map)
	if !isMap {
		return tree.Equal(now, old)
	}
	balance := 0
	for key, v := range fields {
		if tree.IsScalar(v) && tree.Same(v, tree.Get(now, key)) {
			balance++
		} else if tree.IsScalar(v) {
			balance--
		}
	}
	return balance >= 0
}

func lostFields(old, now any, t *schema.Type) (lost []string) {
	if tree.Same(old, now) {
		return nil
	}
	switch old := old.(type) {
	case tree.Map:
		for _, key := range tree.Keys(old) {
			token, v := "/"+tree.Escape(key), tree.Get(now, key)
			if v == nil && old[key] != nil {
				lost = append(lost, token)
				continue
			}
			for _, inner := range lostFields(old[key], v, t.Field(key)) {
				lost = append(lost, token+inner)
			}
		}
	case []any:
		for _, inner := range lostElements(old, tree.At[[]any](now), t) {
			lost = append(lost, "/"+inner)
		}
	}
	return lost
}
