package tree

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/kube"
)

// ListKeys remembers which fields identify the elements of each list in one
// object, under the address of the list's first element.
type ListKeys map[*any][]string

// Keyed returns a path in v, whose type is t, with a selector in place of each
// index into a list that has keys. It also returns the places of the indexes that remain.
func (known ListKeys) Keyed(path Path, v any, t *kube.Type) (keyed Path, indexes []int) {
	keyed = slices.Clone(path)
	for n, token := range path {
		list, _ := v.([]any)
		i, isIndex := Index(token)
		if !isIndex || i >= len(list) {
			v = Get(v, token)
			t = t.Child(token, v)
			continue
		}
		fields, found := known[&list[0]]
		if !found {
			fields = Identify(t, list)
			known[&list[0]] = fields
		}
		if fields != nil {
			keyed[n] = Address(list, i, fields)
		}
		if keyed[n] == token {
			indexes = append(indexes, n)
		}
		v, t = list[i], t.Element()
	}
	return keyed, indexes
}
