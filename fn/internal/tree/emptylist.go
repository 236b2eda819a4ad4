package tree

import "reflect"

// An empty list that an author wrote says that a field is to be emptied. One that a
// loop, a filter or a value leaves may be a mistake. The two are equal as values, so
// the second is always the very same slice. It has no capacity, so no append can share it.
var computedEmpty = make([]any, 1)[:0:0]

// Computed returns v with each empty list in it marked as computed.
func Computed(v any) any {
	switch v := v.(type) {
	case []any:
		if len(v) == 0 {
			return computedEmpty
		}
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = Computed(element)
		}
		return list
	case Map:
		m := make(Map, len(v))
		for key, field := range v {
			m[key] = Computed(field)
		}
		return m
	}
	return v
}

// IsWrittenEmpty reports whether v is an empty list that is not marked as computed.
func IsWrittenEmpty(v any) bool {
	list, isList := v.([]any)
	return isList && len(list) == 0 && reflect.ValueOf(list).UnsafePointer() != reflect.ValueOf(computedEmpty).UnsafePointer()
}
