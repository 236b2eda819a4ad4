package schema

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Problem is a fault at a path of keys and indexes.
type Problem struct {
	Path    []string
	Message string
	// Unread says that the value at the path was left out, for its type.
	Unread bool
}

// scalar is a type that reads and describes itself.
type scalar interface {
	decode(v any) error
	jsonSchema() map[string]any
}

// member is a struct field as its tags describe it:
//
//	json  the key
//	doc   the description
//	enum  the values allowed, with commas between
//	is    "required"; or "one", for a list that may be given as its one element
type member struct {
	reflect.StructField
	key           string
	enum          []string
	required, one bool
}

var memberCache sync.Map

func membersOf(t reflect.Type) []member {
	if cached, ok := memberCache.Load(t); ok {
		return cached.([]member)
	}
	var members []member
	for _, f := range reflect.VisibleFields(t) {
		if key := f.Tag.Get("json"); key != "" {
			is := f.Tag.Get("is")
			enum := strings.FieldsFunc(f.Tag.Get("enum"), func(r rune) bool { return r == ',' })
			members = append(members, member{f, key, enum, is == "required", is == "one"})
		}
	}
	memberCache.Store(t, members)
	return members
}

// KeysOf returns the keys that the struct type T accepts.
func KeysOf[T any]() []string { return keysOf(membersOf(reflect.TypeFor[T]())) }

func keysOf(members []member) []string {
	keys := make([]string, len(members))
	for i, m := range members {
		keys[i] = m.key
	}
	return keys
}

// Decode stores a JSON value in what into points to, and returns every problem:
// unknown fields, missing fields and wrong types. Null is the same as absent.
func Decode(v, into any) []Problem {
	var d decoder
	d.value(v, reflect.ValueOf(into).Elem(), member{})
	return d.problems
}

type decoder struct {
	path     []string
	problems []Problem
}

func (d *decoder) failf(format string, args ...any) {
	d.problems = append(d.problems, Problem{slices.Clone(d.path), fmt.Sprintf(format, args...), false})
}

func (d *decoder) under(token string, do func()) {
	d.path = append(d.path, token)
	do()
	d.path = d.path[:len(d.path)-1]
}

func (d *decoder) value(v any, into reflect.Value, m member) {
	if s, ok := into.Addr().Interface().(scalar); ok {
		if err := s.decode(v); err != nil {
			d.failf("%v", err)
		}
		return
	}
	switch into.Kind() {
	case reflect.Interface:
		into.Set(reflect.ValueOf(&v).Elem())
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.value(v, into.Elem(), m)
	case reflect.Struct:
		if fields, ok := expect[map[string]any](d, v); ok {
			d.fields(fields, into)
		}
	case reflect.Map:
		entries, _ := expect[map[string]any](d, v)
		into.Set(reflect.MakeMap(into.Type()))
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			element := reflect.New(into.Type().Elem()).Elem()
			d.under(key, func() { d.value(entries[key], element, member{}) })
			into.SetMapIndex(reflect.ValueOf(key), element)
		}
	case reflect.Slice:
		d.list(v, into, m)
	case reflect.String:
		s, ok := expect[string](d, v)
		into.SetString(s)
		if ok && len(m.enum) > 0 && !slices.Contains(m.enum, s) {
			d.failf("%q is not one of %s%s", s, strings.Join(m.enum, ", "), Suggest(s, m.enum))
		}
	case reflect.Bool:
		b, _ := expect[bool](d, v)
		into.SetBool(b)
	default:
		i, _ := expect[int64](d, v)
		into.SetInt(i)
	}
}

func (d *decoder) list(v any, into reflect.Value, m member) {
	_, isList := v.([]any)
	if m.one && !isList {
		into.Set(reflect.MakeSlice(into.Type(), 1, 1))
		d.value(v, into.Index(0), m)
		return
	}
	list, _ := expect[[]any](d, v)
	into.Set(reflect.MakeSlice(into.Type(), len(list), len(list)))
	for i, element := range list {
		d.under(strconv.Itoa(i), func() { d.value(element, into.Index(i), m) })
	}
}

func (d *decoder) fields(given map[string]any, into reflect.Value) {
	members, known := membersOf(into.Type()), 0
	for _, m := range members {
		v, present := given[m.key]
		if present {
			known++
		}
		switch {
		case v != nil, present && m.Type == reflect.TypeFor[Value]():
			d.under(m.key, func() { d.value(v, into.FieldByIndex(m.Index), m) })
		case m.required:
			d.failf("%q is required", m.key)
		}
	}
	if known == len(given) {
		return
	}
	keys := keysOf(members)
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if slices.Contains(keys, key) {
			continue
		}
		hint := Suggest(key, keys)
		if key == "mutations" && (into.Type() == reflect.TypeFor[ReleaseSpec]() || into.Type() == reflect.TypeFor[MutationSetSpec]()) {
			hint = "; it goes beside spec, not inside it"
		} else if hint == "" {
			hint = "; the fields here are " + strings.Join(keys, ", ")
		}
		d.under(key, func() { d.failf("unknown field%s", hint) })
	}
}

func expect[T any](d *decoder, v any) (T, bool) {
	t, ok := v.(T)
	if !ok {
		d.failf("%v", wrongType(t, v))
		d.problems[len(d.problems)-1].Unread = true
	}
	return t, ok
}

func wrongType(want, got any) error {
	hint := ""
	if _, wantString := want.(string); wantString {
		switch got.(type) {
		case bool, int64, uint64, float64:
			hint = "; put it in quotes"
		case map[string]any:
			hint = "; put text in quotes, or after | on lines of its own"
		}
	}
	return fmt.Errorf("must be %s, not %s%s", Describe(want), Describe(got), hint)
}

// Describe names the type of a JSON value, with its article.
func Describe(v any) string {
	switch v.(type) {
	case nil:
		return "null"
	case map[string]any:
		return "a map"
	case []any:
		return "a list"
	case bool:
		return "a boolean"
	case int64, uint64:
		return "an integer"
	case float64:
		return "a decimal number"
	}
	return "a string"
}
