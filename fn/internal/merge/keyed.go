package merge

import (
	"slices"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// keyedList is a list of maps that is being merged by its keys.
type keyedList struct {
	keys    []kube.Key
	slots   []slot
	byFirst map[string][]int // the slots that share their first key
	byAll   map[string][]int // and those that share every key
}

func newKeyedList(base []any, keys []kube.Key) *keyedList {
	l := &keyedList{keys: keys, slots: make([]slot, 0, len(base)+1), byFirst: map[string][]int{}}
	l.byAll = l.byFirst
	if len(keys) > 1 {
		l.byAll = map[string][]int{}
	}
	for i, element := range base {
		l.add(element, i)
	}
	return l
}

func (l *keyedList) add(element any, origin int) int {
	i := len(l.slots)
	l.slots = append(l.slots, slot{value: element, origin: origin})
	if first, ok := keyText(element, l.keys[0]); ok {
		l.byFirst[first] = append(l.byFirst[first], i)
		if len(l.keys) > 1 {
			id := l.id(element)
			l.byAll[id] = append(l.byAll[id], i)
		}
	}
	return i
}

func keyText(element any, key kube.Key) (string, bool) {
	text, ok := tree.FieldText(element, key.Name)
	if ok || key.Default == nil {
		return text, ok
	}
	return tree.Text(key.Default), true
}

func (l *keyedList) id(element any) string {
	texts := make([]string, len(l.keys))
	for i, key := range l.keys {
		texts[i], _ = keyText(element, key)
	}
	return strings.Join(texts, "\x00")
}

// find returns the slots that a patch's element means. Agreement on every key
// settles it. Failing that, if it is alone in the patch with its first key, the
// keys that it leaves out, and weak keys, need not agree.
func (l *keyedList) find(element any, alone bool) []int {
	present := func(slots []int) []int {
		return slices.DeleteFunc(slices.Clone(slots), func(i int) bool { return l.slots[i].value == nil })
	}
	first, _ := keyText(element, l.keys[0])
	if len(l.keys) == 1 {
		return present(l.byFirst[first])
	}
	exact := present(l.byAll[l.id(element)])
	if len(exact) > 0 || !alone {
		return exact
	}
	return slices.DeleteFunc(present(l.byFirst[first]), func(i int) bool {
		return slices.ContainsFunc(l.keys[1:], func(key kube.Key) bool {
			want, given := keyText(element, key)
			got, _ := keyText(l.slots[i].value, key)
			if key.Name == "protocol" { // a patch may name a UDP port by its number alone
				given = tree.Get(element, key.Name) != nil
			}
			return given && !key.Weak && want != got
		})
	})
}

// address returns the path token for an element of the patch.
func (l *keyedList) address(element any) string {
	var s tree.Selector
	for i, key := range l.keys {
		text, ok := keyText(element, key)
		if ok && (i == 0 || tree.Get(element, key.Name) != nil) {
			s.Fields, s.Values = append(s.Fields, key.Name), append(s.Values, text)
		}
	}
	return s.String()
}

// keyed merges each element of the patch into the one that has its key.
func (m *Merger) keyed(base, patch []any, t *kube.Type, shape kube.Shape, order []any) ([]any, *report.Fault) {
	l, sharing := newKeyedList(base, t.Keys), map[string]int{}
	for i, element := range patch {
		first, ok := keyText(element, t.Keys[0])
		if !isMap(element) {
			fault := report.Faultf("this list is merged by %q, so the patch's element must be a map that has it, not %v", t.Keys[0].Name, report.Value{V: element})
			return nil, fault.Under(strconv.Itoa(i))
		}
		if !ok || tree.Get(element, t.Keys[0].Name) == (manifest.Blank{}) {
			fault := report.Faultf("this list is merged by %q, which the patch's element lacks", t.Keys[0].Name)
			return nil, fault.Under(strconv.Itoa(i))
		}
		sharing[first]++
	}
	find := func(element any) []int {
		first, _ := keyText(element, t.Keys[0])
		return l.find(element, sharing[first] <= 1)
	}
	deletes := func(element any) bool { return tree.Get(element, patchKey) == "delete" }

	deleted := 0
	for _, element := range patch {
		if deletes(element) {
			found := find(element)
			if slices.ContainsFunc(found, func(i int) bool { return l.id(base[i]) != l.id(base[found[0]]) }) {
				return nil, l.ambiguous(element, found)
			}
			for _, i := range found {
				l.slots[i].value = nil
			}
			deleted += len(found)
			name, _ := keyText(element, t.Keys[0])
			m.deleting(name, len(found) > 0, func() []string { return namesOf(base, t.Keys[0]) })
		}
	}
	defer func(inKeyed bool) { m.inKeyed = inKeyed }(m.inKeyed)
	m.inKeyed = true
	var named []int
	for _, element := range patch {
		if deletes(element) {
			continue
		}
		found := find(element)
		if len(found) == 0 && shape.Builtin.Named("Container") && !m.AllowNearMiss {
			if fault := checkNewContainer(element.(tree.Map), base, sharing); fault != nil {
				return nil, fault.Under(l.address(element))
			}
		}
		i, fault := m.element(l, element.(tree.Map), found, shape)
		if fault != nil {
			return nil, fault
		}
		named = append(named, i)
	}
	if order != nil {
		named = l.named(order)
		// kubectl takes the first new elements for old ones, as many as it deleted.
		for i := len(base); i < min(len(base)+deleted, len(l.slots)); i++ {
			l.slots[i].origin = i
		}
	}
	ordered := interleave(l.slots, named)
	if shape.Builtin.Named("EnvVar") {
		ordered = afterReferences(ordered, len(base))
	}
	return valuesOf(ordered), nil
}

// element merges one element of the patch, and returns its slot.
func (m *Merger) element(l *keyedList, patch tree.Map, found []int, shape kube.Shape) (int, *report.Fault) {
	if len(found) > 1 {
		return 0, l.ambiguous(patch, found)
	}
	if len(found) == 0 {
		found = []int{l.add(patch, -1)}
		l.slots[found[0]].value = nil
	}
	s := &l.slots[found[0]]
	mark := m.enter("*")
	v, fault := m.value(s.value, patch, shape)
	s.value = v
	return found[0], m.leave(mark, fault, func() string { return l.address(patch) })
}

func (l *keyedList) ambiguous(element any, found []int) *report.Fault {
	const fix = "remove one with a jsonPatch first, or replace the list with `- $patch: replace`"
	fault := report.Faultf("the list has %d such elements, so it is not clear which one is meant; "+fix, len(found))
	if l.id(l.slots[found[0]].value) != l.id(l.slots[found[1]].value) {
		fault = report.Faultf("the list has %d such elements; give %q too", len(found), l.keys[1].Name)
	}
	return fault.Under(l.address(element))
}

// named returns the slots that a $setElementOrder lists, in its order.
func (l *keyedList) named(order []any) (named []int) {
	for _, element := range order {
		first, _ := keyText(element, l.keys[0])
		found := l.byFirst[first]
		if len(tree.At[tree.Map](element)) > 1 {
			found = l.find(element, true)
		}
		named = append(named, found...)
	}
	return named
}
