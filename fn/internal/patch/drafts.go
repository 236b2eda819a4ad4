package patch

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// large is the size from which a map or list is worth tracking.
const large = 32

// drafts are the large maps and lists that this run has copied and nobody else
// has seen. They are changed in place, so that many operations on one of them
// do not each pay for a copy or a search.
type drafts struct {
	maps  map[unsafe.Pointer]bool
	lists map[*any]*listIndex
}

// listIndex finds the elements of a list by some of their fields.
type listIndex struct {
	fields []string
	byID   map[string][]int
}

// Share says that the value has been seen, and must be copied to be changed.
func (d *drafts) Share() { *d = drafts{} }

func (d *drafts) ownMap(m tree.Map) tree.Map {
	if len(m) < large {
		return tree.Clone(m)
	}
	if d.maps == nil {
		d.maps = map[unsafe.Pointer]bool{}
	}
	if !d.maps[reflect.ValueOf(m).UnsafePointer()] {
		m = tree.Clone(m)
		d.maps[reflect.ValueOf(m).UnsafePointer()] = true
	}
	return m
}

// ownList returns a list that can be changed, with room for one more element.
func (d *drafts) ownList(list []any) []any {
	if len(list) < large {
		return append(make([]any, 0, len(list)+1), list...)
	}
	if d.lists == nil {
		d.lists = map[*any]*listIndex{}
	}
	if d.lists[&list[0]] == nil || len(list) == cap(list) {
		list = append(make([]any, 0, len(list)*5/4), list...)
		d.lists[&list[0]] = &listIndex{}
	}
	return list
}

func (d *drafts) indexOf(list []any) *listIndex {
	if len(list) == 0 {
		return nil
	}
	return d.lists[&list[0]]
}

// set stores an element in a list, and returns that list or its copy.
func (d *drafts) set(list []any, i int, v any) []any {
	list = d.ownList(list)
	if index := d.indexOf(list); index != nil && index.byID != nil {
		id, _ := tree.Identity(v, index.fields)
		if !slices.Contains(index.byID[id], i) {
			index.byID = nil
		}
	}
	list[i] = v
	return list
}

// splice replaces the elements from i to j.
func (d *drafts) splice(list []any, i, j int, v ...any) []any {
	list = d.ownList(list)
	if index := d.indexOf(list); index != nil {
		index.byID = nil
	}
	return slices.Replace(list, i, j, v...)
}

// matching returns the indexes of the elements that a selector chooses.
func (d *drafts) matching(list []any, s tree.Selector) (found []int) {
	index := d.indexOf(list)
	if index == nil {
		for i, element := range list {
			if s.Matches(element) {
				found = append(found, i)
			}
		}
		return found
	}
	if index.byID == nil || !slices.Equal(index.fields, s.Fields) {
		*index = listIndex{s.Fields, make(map[string][]int, len(list))}
		for i, element := range list {
			if id, ok := tree.Identity(element, s.Fields); ok {
				index.byID[id] = append(index.byID[id], i)
			}
		}
	}
	return index.byID[s.Identity()]
}
