// Package tree works on JSON values: maps, lists, strings, int64, uint64,
// float64, booleans and nil. It addresses their parts by keyed paths and finds
// the differences between them.
//
// Values are never changed in place. A new version shares every part that it
// did not change with the old one, so Same finds those parts at no cost.
package tree

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Map is a JSON object.
type Map = map[string]any

// Same reports whether a and b are equal scalars or the very same map or list.
func Same(a, b any) bool {
	switch a := a.(type) {
	case Map:
		b, ok := b.(Map)
		return ok && reflect.ValueOf(a).UnsafePointer() == reflect.ValueOf(b).UnsafePointer()
	case []any:
		b, ok := b.([]any)
		return ok && len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
	}
	return a == b
}

// Equal reports whether a and b have the same content.
func Equal(a, b any) bool {
	if Same(a, b) {
		return true
	}
	switch a := a.(type) {
	case Map:
		b, ok := b.(Map)
		return ok && maps.EqualFunc(a, b, Equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	}
	return false
}

// Number returns f as an integer if it is one, so that 1.0 equals 1.
func Number(f float64) any {
	if f == math.Trunc(f) && math.Abs(f) < math.MaxInt64 {
		return int64(f)
	}
	return f
}

// IsScalar reports whether v is neither a map nor a list.
func IsScalar(v any) bool {
	switch v.(type) {
	case Map, []any:
		return false
	}
	return true
}

// Get follows map keys from v. It returns nil where one is missing.
func Get(v any, keys ...string) any {
	for _, key := range keys {
		m, _ := v.(Map)
		v = m[key]
	}
	return v
}

// At is Get for a value of type T. It returns the zero T for any other.
func At[T any](v any, keys ...string) T {
	t, _ := Get(v, keys...).(T)
	return t
}

// Clone returns a shallow copy of m that can be written to, even if m is nil.
func Clone(m Map) Map {
	if m == nil {
		return Map{}
	}
	return maps.Clone(m)
}

// With returns m with v stored under the keys, making maps on the way.
func With(m Map, v any, keys ...string) Map {
	if len(keys) > 1 {
		v = With(At[Map](m, keys[0]), v, keys[1:]...)
	}
	m = Clone(m)
	m[keys[0]] = v
	return m
}

// Without returns m less one key.
func Without(m Map, key string) Map {
	m = maps.Clone(m)
	delete(m, key)
	return m
}

// Keys returns a map's keys in order.
func Keys[V any](m map[string]V) []string {
	keys := slices.AppendSeq(make([]string, 0, len(m)), maps.Keys(m))
	slices.Sort(keys)
	return keys
}

// JSON returns v as compact JSON with sorted keys.
func JSON(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // every value of this package has a JSON form
	return strings.TrimSuffix(text.String(), "\n")
}

// Text returns a string as it is, and any other value as JSON.
func Text(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case int64:
		return strconv.FormatInt(v, 10)
	case bool:
		return strconv.FormatBool(v)
	}
	return JSON(v)
}

// Fits reports whether v, with its shared parts counted each time, is within a
// size in bytes and a depth. It takes no longer than the size allows.
func Fits(v any, size, depth int) bool {
	return spend(v, size, depth) >= 0
}

// Size returns about how many bytes v takes as text, or more than most if it does not fit.
func Size(v any, most, depth int) int { return most - spend(v, most, depth) }

func spend(v any, size, depth int) int {
	if size < 0 || depth < 0 {
		return -1
	}
	switch v := v.(type) {
	case string:
		size -= len(v)
	case []any:
		for _, e := range v {
			size = spend(e, size, depth-1)
		}
	case Map:
		for key, e := range v {
			size = spend(e, size-len(key), depth-1)
		}
	}
	return size - 2
}

// MapStrings returns a deep copy of v in which each key and string has been changed.
func MapStrings(v any, change func(string) string) any {
	switch v := v.(type) {
	case string:
		return change(v)
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = MapStrings(element, change)
		}
		return list
	case Map:
		m := make(Map, len(v))
		for key, field := range v {
			m[change(key)] = MapStrings(field, change)
		}
		return m
	}
	return v
}
