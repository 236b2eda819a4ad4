package check

import (
	"slices"
	"strconv"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// node is a value, which may be absent, and its place in the object.
type node struct {
	walk   *walk
	value  any
	parent *node
	key    string // in a map
	index  int    // in a list, counted from 1
}

func (n *node) get(key string) *node {
	m, _ := n.value.(tree.Map)
	return n.walk.keep(node{walk: n.walk, value: m[key], parent: n, key: key})
}

func (n *node) element(i int) *node {
	return n.walk.keep(node{walk: n.walk, value: n.list()[i], parent: n, index: i + 1})
}

// elements yields the elements of a list.
func (n *node) elements(yield func(*node) bool) {
	for i := range n.list() {
		if !yield(n.element(i)) {
			return
		}
	}
}

// entries yields the entries of a map, in the order of their keys.
func (n *node) entries(yield func(*node) bool) {
	for _, key := range tree.Keys(tree.At[tree.Map](n.value)) {
		if !yield(n.get(key)) {
			return
		}
	}
}

func (n *node) list() []any { return tree.At[[]any](n.value) }

// text returns the string at some keys, or "".
func (n *node) text(keys ...string) string { return tree.At[string](n.value, keys...) }

// integer returns the integer at some keys, and whether there is one.
func (n *node) integer(keys ...string) (int64, bool) {
	number, ok := tree.Get(n.value, keys...).(int64)
	return number, ok
}

// has reports whether the value at some keys is set: to the server, null, "" and [] are not.
func (n *node) has(keys ...string) bool {
	v := tree.Get(n.value, keys...)
	list, isList := v.([]any)
	return v != nil && (isList && len(list) > 0 || !isList && !tree.Same(v, ""))
}

// is reports whether a string field has one of some values. One that holds a variable may have any.
func (n *node) is(key string, values ...string) bool {
	return slices.Contains(values, n.text(key)) && !tree.HoldsVariable(n.text(key))
}

// isNot is the opposite of is, but also false of a variable.
func (n *node) isNot(key string, values ...string) bool {
	return !slices.Contains(values, n.text(key)) && !tree.HoldsVariable(n.text(key))
}

// shown is the value as a message may show it.
func (n *node) shown() report.Value { return report.Value{V: n.value} }

func (n *node) path() (path tree.Path) {
	for ; n.parent != nil; n = n.parent {
		if n.index > 0 {
			path = append(path, strconv.Itoa(n.index-1))
		} else {
			path = append(path, n.key)
		}
	}
	slices.Reverse(path)
	return path
}

// invalid adds a finding that the server would reject. Its format is the name of its rule.
func (n *node) invalid(format string, args ...any) { n.add(report.Invalid, format, args...) }

func (n *node) add(id report.ID, format string, args ...any) {
	if n.walk.onlyBreaks && id != "" {
		id = report.Broken
	}
	fault := report.Faultf(format, args...).WithID(id).Under(n.path()...)
	n.walk.found = append(n.walk.found, Finding{Fault: fault, rule: format, Relational: n.walk.relational})
}

// misplaced adds a finding that the place itself should not be there.
func (n *node) misplaced(id report.ID, format string, args ...any) {
	n.add(id, format, args...)
	n.walk.found[len(n.walk.found)-1].Misplaced = true
}
