package kube

import (
	"sort"
	"strings"
)

// Kind is the sort of value that a Type accepts.
type Kind uint8

// The kinds of value.
const (
	Any Kind = iota
	String
	Integer
	Number
	Boolean
	IntOrString
	Quantity
	Struct
	Map
	List
)

func (k Kind) String() string {
	return [...]string{
		"any value", "a string", "an integer", "a number", "a boolean",
		"an integer or a string", "a quantity", "a map", "a map", "a list",
	}[k]
}

// Strategy is the way that a strategic merge treats a list.
type Strategy uint8

// The list strategies.
const (
	Unknown Strategy = iota // the schema does not say
	Replace                 // the patch's list takes the place of the object's
	Set                     // scalars are added unless present
	Keyed                   // maps are matched on Type.Keys
)

// Type describes a value in a Kubernetes object. Its methods accept nil, which
// stands for a value about which nothing is known.
type Type struct {
	Kind Kind
	// Format narrows the Kind of a built-in scalar, and Enum lists its values if it has a fixed set.
	Format Format
	Enum   []string
	// Package and Name are the Go names of a built-in struct, such as "core" and "Container".
	Package, Name string
	// Required are the fields that a built-in struct is marked to need.
	Required []string
	// Fields are a struct's fields, sorted by name.
	Fields []Field
	// Elem is the type of a list's elements or a map's values.
	Elem *Type
	// Strategy says how a list merges. On a struct, Replace makes it atomic.
	Strategy Strategy
	// Keys identify the elements of a keyed list.
	Keys []Key
	// Distinct are the fields on which no two elements of a built-in list may agree
	// in a server-side apply. "" stands for the element itself.
	Distinct []string
}

// Format is a limit on the values of a Kind.
type Format uint8

// The formats.
const (
	Plain Format = iota
	Int32
	Base64
	Time
	NotEmpty // of an enum: the empty string does not stand for its default
)

// Field is a named member of a struct.
type Field struct {
	Name string
	Type *Type
}

// Key is a field that identifies the elements of a keyed list.
type Key struct {
	Name string
	// Default is the value of the field in an element that omits it.
	Default any
	// Weak marks a key that only chooses between elements that share the first.
	Weak bool
}

// Is reports whether t is known to be of kind k.
func (t *Type) Is(k Kind) bool { return t != nil && t.Kind == k }

// IsKnown reports whether t says what its values are.
func (t *Type) IsKnown() bool { return t != nil && t.Kind != Any }

// Named reports whether t is the built-in struct with that Go name.
func (t *Type) Named(name string) bool { return t != nil && t.Name == name }

// Field returns the type of the value under a key of a struct or a map.
func (t *Type) Field(name string) *Type {
	if t == nil || t.Kind == List {
		return nil
	}
	if i, found := t.search(name); found {
		return t.Fields[i].Type
	}
	return t.Elem
}

func (t *Type) search(name string) (int, bool) {
	return sort.Find(len(t.Fields), func(i int) int { return strings.Compare(name, t.Fields[i].Name) })
}

// Element returns the type of a list's elements.
func (t *Type) Element() *Type {
	if t == nil || t.Kind == Map {
		return nil
	}
	return t.Elem
}

// FieldNames returns the names of a struct's fields.
func (t *Type) FieldNames() []string {
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		names[i] = f.Name
	}
	return names
}

// Accepts reports whether a JSON value has the type. Null, which Kubernetes
// takes for an absent field, always does.
func (t *Type) Accepts(v any) bool {
	if t == nil || t.Kind == Any {
		return true
	}
	switch v.(type) {
	case string:
		return t.Kind == String || t.Kind == IntOrString || t.Kind == Quantity
	case int64, uint64:
		return t.Kind == Integer || t.Kind == Number || t.Kind == IntOrString || t.Kind == Quantity
	case float64:
		return t.Kind == Number || t.Kind == Quantity
	case bool:
		return t.Kind == Boolean
	case map[string]any:
		return t.Kind == Struct || t.Kind == Map
	case []any:
		return t.Kind == List
	}
	return true
}
