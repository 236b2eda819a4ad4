package tree

import (
	"slices"
	"strconv"

	"github.com/release-fn/release-fn/fn/internal/kube"
)

// Op is the kind of a change.
type Op string

// The kinds of change.
const (
	Added   Op = "add"
	Removed Op = "remove"
	Changed Op = "replace"
	Moved   Op = "move"
)

// Change is one difference between two values.
type Change struct {
	Op       Op
	Path     Path
	Old, New any
	// InList is set if the path ends at a list's element.
	InList bool
	// InNew is set if a map or list on the way to the path is new too.
	InNew bool
	// Next is the token of the element that an added or moved one now stands
	// before, among those that did not move, or "-" at the end.
	Next string
}

// Differ finds the changes between two values.
type Differ struct {
	// NoIndexes reports a list that has no keys as changed whole, unless it
	// only grew by maps or lists that it did not hold.
	NoIndexes bool
	// Leaves reports the entries of a new map or list one by one.
	Leaves bool

	changes []Change
}

// Diff returns the changes from one value of type t to another, by keyed paths.
// They are in an order in which they could be made.
func (d Differ) Diff(before, after any, t *kube.Type) []Change {
	d.value(nil, before, after, t)
	return d.changes
}

func (d *Differ) value(path Path, before, after any, t *kube.Type) {
	if Same(before, after) {
		return
	}
	oldMap, wasMap := before.(Map)
	newMap, isMap := after.(Map)
	oldList, wasList := before.([]any)
	newList, isList := after.([]any)
	switch {
	case wasMap && isMap:
		d.maps(path, oldMap, newMap, t)
	case wasList && isList:
		d.lists(path, oldList, newList, t)
	case before == nil && d.Leaves:
		d.added(path, after, t)
	default:
		d.changes = append(d.changes, Change{Op: Changed, Path: path, Old: before, New: after})
	}
}

func (d *Differ) maps(path Path, before, after Map, t *kube.Type) {
	touched, added := differingKeys(before, after)
	for _, key := range touched {
		v, present := after[key]
		if present {
			d.value(path.Child(key), before[key], v, t.Child(key, before[key], v))
		} else {
			d.changes = append(d.changes, Change{Op: Removed, Path: path.Child(key), Old: before[key]})
		}
	}
	for _, key := range added {
		d.added(path.Child(key), after[key], t.Child(key, after[key]))
	}
}

// differingKeys returns, each in order, the old keys that are gone or whose value
// is not the Same, and the new keys. It sorts only these, since a large map has few.
func differingKeys(before, after Map) (touched, added []string) {
	for key, v := range after {
		old, present := before[key]
		if !present {
			added = append(added, key)
		} else if !Same(old, v) {
			touched = append(touched, key)
		}
	}
	if len(after)-len(added) < len(before) {
		for key := range before {
			if _, present := after[key]; !present {
				touched = append(touched, key)
			}
		}
	}
	slices.Sort(touched)
	slices.Sort(added)
	return touched, added
}

func (d *Differ) added(path Path, v any, t *kube.Type) {
	start := len(d.changes)
	m, isMap := v.(Map)
	if d.Leaves && isMap {
		d.maps(path, nil, m, t)
	} else if list, isList := v.([]any); d.Leaves && isList {
		d.lists(path, nil, list, t)
	}
	for i := start; i < len(d.changes); i++ {
		d.changes[i].InNew = true
	}
	if len(d.changes) == start {
		d.changes = append(d.changes, Change{Op: Added, Path: path, New: v})
	}
}

// addressable reports whether each element of the lists gets a selector.
func addressable(fields []string, lists ...[]any) bool {
	for _, list := range lists {
		for i := range list {
			if Address(list, i, fields) == strconv.Itoa(i) {
				return false
			}
		}
	}
	return true
}

// grewByNewElements reports whether all that happened to a list is that maps or
// lists were appended, each unlike every element before it.
func grewByNewElements(before, after []any) bool {
	if len(after) < len(before) || !slices.EqualFunc(before, after[:len(before)], Equal) {
		return false
	}
	if len(after) == len(before) {
		return true
	}
	seen := map[string]bool{}
	for i, element := range after {
		text := JSON(element)
		if i >= len(before) && (seen[text] || IsScalar(element)) {
			return false
		}
		seen[text] = true
	}
	return true
}

func (d *Differ) lists(path Path, before, after []any, t *kube.Type) {
	fields := Identify(t, before, after)
	if d.NoIndexes && (fields == nil || !addressable(fields, before, after)) {
		if !grewByNewElements(before, after) {
			d.changes = append(d.changes, Change{Op: Changed, Path: path, Old: before, New: after})
			return
		}
		fields = nil
	}
	from := Align(before, after, fields)
	if fields == nil {
		from = from.Pair(len(before))
	}
	steady := from.Steady()
	next := make([]string, len(after))
	for j, token := len(after)-1, "-"; j >= 0; j-- {
		next[j] = token
		if steady[j] && j > 0 && !steady[j-1] {
			token = Address(after, j, fields)
		}
	}
	for i, used := range from.Used(len(before)) {
		if !used {
			d.changes = append(d.changes, Change{Op: Removed, Path: path.Child(Address(before, i, fields)), Old: before[i], InList: true})
		}
	}
	for j, i := range from {
		if steady[j] && Same(before[i], after[j]) {
			continue
		}
		at := path.Child(Address(after, j, fields))
		if i < 0 {
			d.changes = append(d.changes, Change{Op: Added, Path: at, New: after[j], InList: true, Next: next[j]})
			continue
		}
		if !steady[j] {
			d.changes = append(d.changes, Change{Op: Moved, Path: at, InList: true, Next: next[j]})
		}
		d.value(at, before[i], after[j], t.Element())
	}
}
