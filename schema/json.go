package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Error returns the path, as a JSON pointer would give it, and the message.
func (p Problem) Error() string {
	if len(p.Path) == 0 {
		return p.Message
	}
	return "/" + strings.Join(p.Path, "/") + ": " + p.Message
}

// unmarshal decodes JSON text. After an error, which joins every Problem, into is as it was.
func unmarshal[T any](data []byte, into *T) error {
	var v any
	reader := json.NewDecoder(bytes.NewReader(data))
	reader.UseNumber()
	if err := reader.Decode(&v); err != nil {
		return err
	}
	_, takesNull := any(into).(*Value)
	if v == nil && !takesNull {
		return nil
	}
	v, err := withNumbers(v)
	if err != nil {
		return err
	}
	var decoded T
	var problems []error
	for _, problem := range Decode(v, &decoded) {
		problems = append(problems, problem)
	}
	if problems == nil {
		*into = decoded
	}
	return errors.Join(problems...)
}

// withNumbers replaces each json.Number with the int64, uint64 or float64 that Decode takes.
func withNumbers(v any) (_ any, err error) {
	switch v := v.(type) {
	case json.Number:
		if i, err := v.Int64(); err == nil {
			return i, nil
		}
		if u, err := strconv.ParseUint(v.String(), 10, 64); err == nil {
			return u, nil
		}
		return v.Float64()
	case []any:
		for i := range v {
			v[i], err = withNumbers(v[i])
			if err != nil {
				return nil, err
			}
		}
	case map[string]any:
		for key := range v {
			v[key], err = withNumbers(v[key])
			if err != nil {
				return nil, err
			}
		}
	}
	return v, nil
}

// marshal writes the fields of a struct that were given, in the order of their declaration.
func marshal(x any) ([]byte, error) {
	v, text := reflect.ValueOf(x), []byte{'{'}
	for _, m := range membersOf(v.Type()) {
		field := v.FieldByIndex(m.Index)
		if !m.isGiven(field) {
			continue
		}
		write := marshalPlain
		if m.Type.Name() == "" && m.Type.Kind() == reflect.Struct {
			write = marshal // a type with no name has no MarshalJSON
		}
		value, err := write(field.Interface())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.key, err)
		}
		if len(text) > 1 {
			text = append(text, ',')
		}
		text = fmt.Appendf(text, "%q:%s", m.key, value)
	}
	return append(text, '}'), nil
}

// isGiven tells a zero that means something, such as wave: 0, from one that stands for an absent field.
func (m member) isGiven(field reflect.Value) bool {
	return !field.IsZero() || m.required && (field.Kind() == reflect.Int || field.Kind() == reflect.Struct)
}

// marshalPlain leaves it to the caller's encoder whether to escape <, > and &.
func marshalPlain(v any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSpace(text.Bytes()), err
}
