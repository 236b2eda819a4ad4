package tree

import (
	"slices"
	"sort"
	"strconv"

	"github.com/release-fn/release-fn/fn/internal/kube"
)

// usualKeys are tried on a list whose schema names no key. The first stands for
// a list of scalars.
var usualKeys = [][]string{
	{""}, {"name"}, {"key"}, {"id"}, {"type"}, {"alert"}, {"record"}, {"job_name"},
	{"port"}, {"containerPort"}, {"host"}, {"path"}, {"mountPath"}, {"kind", "name"}, {"key", "effect"},
	{"metadata.name"}, {"kind", "metadata.name"},
}

// Identify returns fields that tell apart the elements within each of the lists,
// which are versions of one list of type t, or nil if it finds none.
func Identify(t *kube.Type, lists ...[]any) []string {
	var declared [][]string
	if t != nil {
		var fields []string
		for _, key := range t.Keys {
			fields = append(slices.Clip(fields), key.Name)
			declared = append(declared, fields)
		}
	}
	for _, candidates := range [][][]string{declared, usualKeys} {
		for _, fields := range candidates {
			if !slices.ContainsFunc(lists, func(list []any) bool { return !distinct(list, fields) }) {
				return fields
			}
		}
	}
	return nil
}

func distinct(list []any, fields []string) bool {
	seen := map[string]bool{}
	for _, element := range list {
		id, ok := Identity(element, fields)
		if !ok || seen[id] {
			return false
		}
		seen[id] = true
	}
	return true
}

// Identity returns text that two elements share if they agree on the fields,
// and whether the element has them all. With no fields, the whole element counts.
func Identity(element any, fields []string) (string, bool) {
	switch len(fields) {
	case 0:
		return JSON(element), true
	case 1:
		return FieldText(element, fields[0])
	}
	s, ok := Select(element, fields)
	return s.Identity(), ok
}

// Address returns the path token for element i of a list that the fields
// identify: a selector where one can be written, else the index.
func Address(list []any, i int, fields []string) string {
	if s, ok := Select(list[i], fields); ok {
		token := s.String()
		if back, _ := ParseSelector(token); slices.Equal(back.Values, s.Values) {
			return token
		}
	}
	return strconv.Itoa(i)
}

// Alignment gives, for each element of a new list, the index of the element of
// the old list that it came from, or -1.
type Alignment []int

// Align matches elements on the fields that Identify gave, or on their whole
// content if it gave none.
func Align(before, after []any, fields []string) Alignment {
	from := make(Alignment, len(after))
	start := 0
	for ; start < min(len(before), len(after)) && Equal(before[start], after[start]); start++ {
		from[start] = start
	}
	unused := map[string][]int{}
	for i := start; i < len(before); i++ {
		id, _ := Identity(before[i], fields)
		unused[id] = append(unused[id], i)
	}
	last := start - 1
	for j := start; j < len(after); j++ {
		id, _ := Identity(after[j], fields)
		from[j] = -1
		if same := unused[id]; len(same) > 0 {
			// Of several equal elements, take the one that keeps the order.
			k := min(sort.SearchInts(same, last), len(same)-1)
			from[j], last, unused[id] = same[k], same[k], same[k+1:]
		}
	}
	return from
}

// Used reports, for each of the n elements of the old list, whether it is matched.
func (a Alignment) Used(n int) []bool {
	used := make([]bool, n)
	for _, i := range a {
		if i >= 0 {
			used[i] = true
		}
	}
	return used
}

// Pair also matches each unmatched element with the unmatched one, of the n in
// the old list, that stood in its place.
func (a Alignment) Pair(n int) Alignment {
	used, next := a.Used(n), 0
	for j, i := range a {
		if i < 0 && next < n && !used[next] {
			i, a[j], used[next] = next, next, true
		}
		if i >= 0 {
			next = i + 1
		}
	}
	return a
}

// Steady marks the largest set of matched elements that kept their order. The
// other matched elements have moved.
func (a Alignment) Steady() []bool {
	var ends []int // ends[k] ends the best rising run of k+1 elements
	previous := make([]int, len(a))
	for j, i := range a {
		if i < 0 {
			continue
		}
		k := sort.Search(len(ends), func(k int) bool { return a[ends[k]] > i })
		previous[j] = -1
		if k > 0 {
			previous[j] = ends[k-1]
		}
		if k == len(ends) {
			ends = append(ends, j)
		}
		ends[k] = j
	}
	steady := make([]bool, len(a))
	if len(ends) > 0 {
		for j := ends[len(ends)-1]; j >= 0; j = previous[j] {
			steady[j] = true
		}
	}
	return steady
}
