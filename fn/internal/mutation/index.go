package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// indexKey is the literal part of a target. An empty field stands for any value.
type indexKey struct{ kind, name, namespace string }

type label struct{ key, value string }

// index finds the rules that may match an object, so that thousands of named
// mutations cost each object no more than a few.
type index struct {
	rules               map[indexKey][]int
	byName, byNamespace bool
	// byLabel holds the rules that have no name, but need one value of a label.
	byLabel map[label][]int
}

func newIndex(rules []*rule) index {
	x := index{rules: map[indexKey][]int{}, byLabel: map[label][]int{}}
	for i, r := range rules {
		key := indexKey{r.target.kind.Literal(), r.target.name.Literal(), r.target.namespace.Literal()}
		if l, ok := r.target.neededLabel(); ok && key.name == "" {
			x.byLabel[l] = append(x.byLabel[l], i)
			continue
		}
		x.rules[key] = append(x.rules[key], i)
		x.byName, x.byNamespace = x.byName || key.name != "", x.byNamespace || key.namespace != ""
	}
	return x
}

func (t *target) neededLabel() (label, bool) {
	if t.labels != nil {
		requirements, _ := t.labels.Requirements()
		for _, r := range requirements {
			if value, exact := t.labels.RequiresExactMatch(r.Key()); exact {
				return label{r.Key(), value}, true
			}
		}
	}
	return label{}, false
}

func labelsOf(object tree.Map) tree.Map { return tree.At[tree.Map](object, "metadata", "labels") }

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
	if len(x.byLabel) > 0 {
		labels := labelSet(labelsOf(s.value))
		for key := range labels {
			found = append(found, x.byLabel[label{key, labels.Get(key)}]...)
		}
	}
	slices.Sort(found)
	start, _ := slices.BinarySearch(found, from)
	return slices.Compact(found[start:])
}
