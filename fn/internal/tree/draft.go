package tree

import (
	"reflect"
	"slices"
	"unsafe"
)

// largeMap is the size from which an excerpt leaves out a map's other keys.
const largeMap = 64

// Draft makes many small changes to a value with large maps, at a cost that does not
// grow with those maps. It copies each map once, and from then on owns it and changes it
// in place. So a version that it returns holds only until the next, unless Freeze is called.
type Draft struct{ owned map[unsafe.Pointer]bool }

// Freeze keeps the versions so far from being changed.
func (d *Draft) Freeze() { d.owned = nil }

// Apply returns the version that a delta makes of a map.
func (d *Draft) Apply(m Map, delta Delta) Map {
	if !d.owned[reflect.ValueOf(m).UnsafePointer()] {
		if d.owned == nil {
			d.owned = map[unsafe.Pointer]bool{}
		}
		m = Clone(m)
		d.owned[reflect.ValueOf(m).UnsafePointer()] = true
	}
	for _, entry := range delta {
		switch {
		case entry.removed:
			delete(m, entry.key)
		case entry.within != nil:
			m[entry.key] = d.Apply(At[Map](m, entry.key), entry.within)
		default:
			m[entry.key] = entry.value
		}
	}
	return m
}

// Excerpt returns a map in which each large map on the way to some paths has only the
// keys that lead there, and those that say what it is. What a change at those paths
// does to the excerpt, its delta does to the whole.
func (d *Draft) Excerpt(m Map, paths []Path) Map {
	if slices.ContainsFunc(paths, func(path Path) bool { return len(path) == 0 }) {
		d.Freeze() // the excerpt holds this very map
		return m
	}
	below := map[string][]Path{}
	for _, path := range paths {
		below[path[0]] = append(below[path[0]], path[1:])
	}
	excerpt := Map{}
	if len(m) < largeMap {
		excerpt = Clone(m)
	}
	for _, key := range slices.Concat(Keys(below), []string{"apiVersion", "kind", "metadata", "name", "namespace"}) {
		if v, present := m[key]; present {
			excerpt[key] = v
		}
	}
	for key, rest := range below {
		if inner, isMap := m[key].(Map); isMap {
			excerpt[key] = d.Excerpt(inner, rest)
		}
	}
	return excerpt
}
