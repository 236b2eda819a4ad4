package tree

import (
	"slices"
	"strings"
)

// Finder looks up paths in one value. It indexes the long lists that it passes,
// so that many lookups in one of them do not each search it.
type Finder struct {
	root    any
	indexes map[indexKey]map[string]int
}

type indexKey struct {
	list   *any
	fields string
}

// NewFinder returns a finder for a value.
func NewFinder(v any) *Finder { return &Finder{root: v} }

// Lookup returns the value at a path, and whether there is one. Of several
// elements that a selector matches, it takes the first.
func (f *Finder) Lookup(path Path) (any, bool) {
	v := f.root
	for _, token := range path {
		found := false
		switch parent := v.(type) {
		case Map:
			v, found = parent[token]
		case []any:
			i, ok := Index(token)
			if selector, isSelector := ParseSelector(token); isSelector {
				i, ok = f.search(parent, selector)
			}
			found = ok && i < len(parent)
			if found {
				v = parent[i]
			}
		}
		if !found {
			return nil, false
		}
	}
	return v, true
}

func (f *Finder) search(list []any, s Selector) (int, bool) {
	const long = 32
	if len(list) < long {
		i := slices.IndexFunc(list, s.Matches)
		return i, i >= 0
	}
	key := indexKey{&list[0], strings.Join(s.Fields, ",")}
	if f.indexes[key] == nil {
		index := make(map[string]int, len(list))
		for i, element := range slices.Backward(list) {
			if id, ok := Identity(element, s.Fields); ok {
				index[id] = i
			}
		}
		if f.indexes == nil {
			f.indexes = map[indexKey]map[string]int{}
		}
		f.indexes[key] = index
	}
	i, ok := f.indexes[key][s.Identity()]
	return i, ok
}
