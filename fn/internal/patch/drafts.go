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
	if len(list) < large {
		return nil
	}
	return d.lists[&list[0]]
}

// set stores an element in a list, and returns that list or its copy.
func (d *drafts) set(list []any, i int, v any) []any {
	list = d.ownList(list)
	index := d.indexOf(list)
	if index != nil && index.byID != nil {
		was, had := tree.Identity(list[i], index.fields)
		id, has := tree.Identity(v, index.fields)
		if id != was || has != had {
			index.spliced(i, i+1, []any{v})
		}
	}
	list[i] = v
	return list
}

// splice replaces the elements from i to j.
func (d *drafts) splice(list []any, i, j int, v ...any) []any {
	list = d.ownList(list)
	d.indexOf(list).spliced(i, j, v)
	return slices.Replace(list, i, j, v...)
}

// matching returns the indexes of the elements that a selector chooses.
func (d *drafts) matching(list []any, s tree.Selector) (found []int) {
	if index := d.indexOf(list); index != nil {
		return index.find(list, s)
	}
	for i, element := range list {
		if s.Matches(element) {
			found = append(found, i)
		}
	}
	return found
}

// child returns what one token of a path leads to, or nil.
func (d *drafts) child(v any, token string) any {
	list := tree.At[[]any](v)
	selector, isSelector := tree.ParseSelector(token)
	if isSelector && d.indexOf(list) != nil {
		found := d.matching(list, selector)
		if len(found) == 1 {
			return list[found[0]]
		}
	}
	v, _ = tree.Path{token}.Lookup(v)
	return v
}

// holds reports whether a list has an element equal to v.
func (d *drafts) holds(list []any, v any) bool {
	if s, isScalar := tree.Select(v, []string{""}); isScalar {
		return slices.ContainsFunc(d.matching(list, s), func(i int) bool { return list[i] == v })
	}
	return slices.ContainsFunc(list, func(e any) bool { return tree.Equal(e, v) })
}
