package expr

import (
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// original is a part of an embedded document, as it was written and as CEL sees it.
type original struct{ written, seen any }

func (o original) field(key string) original {
	return original{tree.Get(o.written, key), tree.Get(o.seen, key)}
}

func (o original) element(i int) original {
	return original{o.written.([]any)[i], o.seen.([]any)[i]}
}

// nullFieldsFor returns the null fields of a map, if another map has at least half of its other keys.
func (o original) nullFieldsFor(other tree.Map) tree.Map {
	nulls, kept, seen := tree.Map{}, 0, tree.At[tree.Map](o.seen)
	for key, written := range tree.At[tree.Map](o.written) {
		if seen[key] == nil {
			nulls[key] = written
		} else if other[key] != nil {
			kept++
		}
	}
	if 2*kept < len(seen) {
		return tree.Map{}
	}
	return nulls
}

// originals are the documents that one evaluation has read.
type originals struct {
	documents []original
	// lossy are their maps and lists that hold more than CEL sees. They are listed when first needed.
	lossy []original
}

func (all *originals) add(document original) { all.documents = append(all.documents, document) }

func (all *originals) listLossy(o original) {
	if tree.IsScalar(o.written) || tree.Equal(o.written, o.seen) {
		return
	}
	all.lossy = append(all.lossy, o)
	for _, key := range tree.Keys(tree.At[tree.Map](o.seen)) {
		all.listLossy(o.field(key))
	}
	for i := range tree.At[[]any](o.seen) {
		all.listLossy(o.element(i))
	}
}

// restore returns v with the spellings, tags and null fields of what it was made
// from. That is the part that stood in its place, if any, and else the one most like it.
func (all *originals) restore(v any, from original) any {
	if !tree.IsScalar(v) && from.written == nil {
		from = all.mostLike(v)
	}
	if v != nil && tree.Equal(v, from.seen) {
		return from.written
	}
	switch v := v.(type) {
	case tree.Map:
		m := from.nullFieldsFor(v)
		for key, field := range v {
			m[key] = all.restore(field, from.field(key))
		}
		return m
	case []any:
		list := make([]any, len(v))
		for j, i := range tree.Counterparts(tree.At[[]any](from.seen), v, nil) {
			var element original
			if i >= 0 {
				element = from.element(i)
			}
			list[j] = all.restore(v[j], element)
		}
		return list
	}
	return v
}

// mostLike returns the lossy part that has most in common with a map or list, if any has enough.
func (all *originals) mostLike(v any) (best original) {
	for _, document := range all.documents {
		all.listLossy(document)
	}
	all.documents = nil
	most := 0
	for _, o := range all.lossy {
		if n := likeness(v, o.seen); n > most {
			best, most = o, n
		}
	}
	return best
}

// likeness counts the keys, values and elements that two values share. It is 0
// for maps unless most keys of one are in the other.
func likeness(a, b any) (n int) {
	one, other := tree.At[tree.Map](a), tree.At[tree.Map](b)
	shared := 0
	for key, v := range one {
		if other[key] != nil {
			shared++
		}
		if tree.Equal(v, other[key]) {
			n++
		}
	}
	if 2*shared <= min(len(one), len(other)) {
		shared, n = 0, 0
	}
	if len(tree.At[[]any](a)) > 0 && len(tree.At[[]any](b)) > 0 {
		for _, i := range tree.Align(b.([]any), a.([]any), nil) {
			if i >= 0 {
				n++
			}
		}
	}
	return shared + n
}
