package mutation

import "slices"

// indexKey is the literal part of a target. An empty field stands for any value.
type indexKey struct{ kind, name, namespace string }

// index finds the rules that may match an object, so that thousands of named
// mutations cost each object no more than a few.
type index struct {
	rules               map[indexKey][]int
	byName, byNamespace bool
}

func newIndex(rules []*rule) index {
	x := index{rules: map[indexKey][]int{}}
	for i, r := range rules {
		key := indexKey{r.target.kind.literal(), r.target.name.literal(), r.target.namespace.literal()}
		x.rules[key] = append(x.rules[key], i)
		x.byName, x.byNamespace = x.byName || key.name != "", x.byNamespace || key.namespace != ""
	}
	return x
}

// candidates returns, in order, the rules from a given one on that may match.
func (x index) candidates(s *subject, from int) []int {
	names, namespaces := []string{""}, []string{""}
	if x.byName {
		names = append(append(names, s.ref.Name), s.earlierNames...)
	}
	if x.byNamespace {
		namespaces = append(namespaces, s.ref.Namespace)
	}
	var found []int
	for _, kind := range []string{"", s.ref.Kind} {
		for _, name := range names {
			for _, namespace := range namespaces {
				found = append(found, x.rules[indexKey{kind, name, namespace}]...)
			}
		}
	}
	slices.Sort(found)
	start, _ := slices.BinarySearch(found, from)
	return slices.Compact(found[start:])
}
