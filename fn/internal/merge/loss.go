package merge

import (
	"slices"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Replacement is a map or list that another value took the place of, whole.
type Replacement struct {
	Path     tree.Path
	Old, New any
	// Type is nil if nothing is known of it.
	Type *kube.Type
}

// replaced notes that the patch takes the place of the base, if that has entries to lose.
func (m *Merger) replaced(base, patch any, t *kube.Type) {
	if hasEntries(base) {
		m.Replaced = append(m.Replaced, Replacement{Old: base, New: patch, Type: t})
	}
}

func hasEntries(v any) bool { return len(tree.At[tree.Map](v))+len(tree.At[[]any](v)) > 0 }

// Lost names the entries that the old value had and another lacks. An entry is
// lost if its key is gone, if a list with no key gets shorter, or if an element
// that stays loses fields. Any other change is an edit, and a null, a written empty
// list or the choice of another alternative says that the loss is meant.
func (r Replacement) Lost(now any) []string { return lost(r.Path.Last(), r.Old, now, r.Type) }

// lost compares the two values of a field.
func lost(field string, old, now any, t *kube.Type) []string {
	if now == nil || tree.IsWrittenEmpty(now) || tree.Same(old, now) {
		return nil
	}
	switch old := old.(type) {
	case tree.Map:
		return lostFields(old, tree.At[tree.Map](now), t)
	case []any:
		return lostElements(field, old, tree.At[[]any](now), t)
	}
	return nil
}

func under(token string, entries []string) []string {
	for i, entry := range entries {
		entries[i] = token + "/" + entry
	}
	return entries
}

func lostFields(old, now tree.Map, t *kube.Type) (entries []string) {
	for _, key := range tree.Keys(old) {
		v, present := now[key]
		switch {
		case present:
			entries = append(entries, under(key, lost(key, old[key], v, t.Child(key, old[key])))...)
		case old[key] != nil && !isRuledOut(key, old, now, t):
			entries = append(entries, key)
		}
	}
	return entries
}

func lostElements(field string, old, now []any, t *kube.Type) (entries []string) {
	if slices.ContainsFunc(old, func(arg any) bool { return tree.FlagName(arg) != "" }) {
		return lostArguments(old, now)
	}
	key := keyOf(field, old, t)
	waiting, unkeyed := map[string][]any{}, []any{}
	for _, element := range now {
		if id := key(element); id != "" {
			waiting[id] = append(waiting[id], element)
		} else {
			unkeyed = append(unkeyed, element)
		}
	}
	var oldUnkeyed []any
	for _, element := range old {
		id := key(element)
		candidates := waiting[id]
		switch {
		case id == "":
			oldUnkeyed = append(oldUnkeyed, element)
		case len(candidates) == 0:
			entries = append(entries, id)
		default:
			// Of a few with one key, as a toleration has for each effect, take the one that is unchanged.
			i := max(0, slices.IndexFunc(candidates[:min(len(candidates), 8)], func(c any) bool { return tree.Equal(c, element) }))
			candidates[0], candidates[i] = candidates[i], candidates[0]
			entries = append(entries, under(id, lost("", element, candidates[0], t.Element()))...)
			waiting[id] = candidates[1:]
		}
	}
	return append(entries, lostUnkeyed(oldUnkeyed, unkeyed, len(now) < len(old), t.Element())...)
}

// keyOf returns a function that gives the selector of an element's key, or "" if it has none.
func keyOf(field string, old []any, t *kube.Type) func(any) string {
	keys := []kube.Key{{Name: "name"}}
	switch {
	case t != nil && t.Strategy == kube.Keyed:
		keys = slices.DeleteFunc(slices.Clone(t.Keys), func(key kube.Key) bool { return key.Weak })
	case t != nil && t.Strategy == kube.Set:
		keys[0].Name = ""
	case field == "tolerations":
		keys[0].Name = "key"
	case len(old) > 0 && tree.Get(old[0], "metadata", "name") != nil:
		keys[0].Name = "metadata.name"
	}
	return func(element any) string {
		var s tree.Selector
		for _, key := range keys {
			if text, ok := keyText(element, key); ok {
				s.Fields, s.Values = append(s.Fields, key.Name), append(s.Values, text)
			}
		}
		if s.Fields == nil {
			return ""
		}
		return s.String()
	}
}

// lostUnkeyed compares elements that have no key. If their list got shorter, those
// that are not there as they were are lost. Else each is compared with the one in its place.
func lostUnkeyed(old, now []any, shorter bool, t *kube.Type) (entries []string) {
	from := tree.Align(old, now, nil)
	if shorter && len(now) < len(old) {
		for i, used := range from.Used(len(old)) {
			if !used {
				entries = append(entries, tree.JSON(old[i]))
			}
		}
		return entries
	}
	for j, i := range from.Pair(len(old)) {
		if i >= 0 && stays(old[i], now[j]) {
			entries = append(entries, under(strconv.Itoa(i), lost("", old[i], now[j], t))...)
		}
	}
	return entries
}

// stays reports whether an element with no key is an old one with changes made, and
// not another in its place: it has no field of its own, or agrees on half of those that they share.
func stays(old, now any) bool {
	before, after := tree.At[tree.Map](old), tree.At[tree.Map](now)
	shared, equal := 0, 0
	for key, v := range after {
		was, present := before[key]
		if present {
			shared++
		}
		if present && tree.Equal(was, v) {
			equal++
		}
	}
	return shared == len(after) || shared > 0 && 2*equal >= shared
}

// lostArguments compares two command lines, in which a flag's name is its key.
func lostArguments(old, now []any) (entries []string) {
	before, beforeRest := options(old)
	after, afterRest := options(now)
	byName := map[string][]option{}
	for _, o := range after {
		byName[o.name] = append(byName[o.name], o)
	}
	count := map[string]int{}
	for _, o := range before {
		count[o.name]++
	}
	present := setOf(now)
	for _, o := range before {
		kept := byName[o.name]
		fewer := len(kept) < count[o.name] && (len(kept) == 0 && o.name != "" || !present[contentID(o.args[len(o.args)-1])])
		lostValue := len(o.args) == 2 && len(kept) == 1 && kept[0].args[0] == o.name && len(kept[0].args) == 1 && !present[contentID(o.args[1])]
		if fewer || lostValue {
			words := make([]string, len(o.args))
			for i, arg := range o.args {
				words[i] = tree.Text(arg)
			}
			entries = append(entries, tree.JSON(strings.Join(words, " ")))
		}
	}
	return append(entries, lostUnkeyed(beforeRest, afterRest, len(now) < len(old), nil)...)
}
