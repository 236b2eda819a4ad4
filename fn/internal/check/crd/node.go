package crd

import (
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

const preserveUnknown = "x-kubernetes-preserve-unknown-fields"

// fieldNode returns the node for a field of an object, or nil.
func fieldNode(node tree.Map, name string) tree.Map {
	property := tree.At[tree.Map](node, "properties", name)
	if property != nil {
		return property
	}
	return tree.At[tree.Map](node, "additionalProperties")
}

func takesAnyField(node tree.Map) bool {
	return node[preserveUnknown] == true || node["additionalProperties"] == true
}

// metadataNode returns the node for a resource's metadata, which has all the
// fields of ObjectMeta whichever of them the CRD names.
func metadataNode(node tree.Map) tree.Map { return tree.With(node, true, preserveUnknown) }

// withDefaults returns an object as the server sees its own fields: a null is
// dropped unless the field is nullable, and a missing field gets its default.
func withDefaults(node, object tree.Map) tree.Map {
	result := object
	writable := func() tree.Map {
		if tree.Same(result, object) {
			result = tree.Clone(object)
		}
		return result
	}
	for name, v := range object {
		if v != nil {
			continue
		}
		child := fieldNode(node, name)
		switch {
		case child == nil || child["nullable"] == true:
		case child["default"] != nil:
			writable()[name] = child["default"]
		default:
			delete(writable(), name)
		}
	}
	for name, child := range tree.At[tree.Map](node, "properties") {
		_, present := object[name]
		fallback := tree.Get(child, "default")
		if !present && fallback != nil {
			writable()[name] = fallback
		}
	}
	return result
}

// orDefault replaces a null that the node does not take with its default, if any.
func orDefault(node tree.Map, v any) any {
	if v == nil && node["nullable"] != true {
		return node["default"]
	}
	return v
}

// withAllDefaults is withDefaults at every depth.
func withAllDefaults(node tree.Map, v any) any {
	if node == nil {
		return v
	}
	switch v := orDefault(node, v).(type) {
	case tree.Map:
		result := make(tree.Map, len(v))
		for name, field := range withDefaults(node, v) {
			result[name] = withAllDefaults(fieldNode(node, name), field)
		}
		return result
	case []any:
		items := tree.At[tree.Map](node, "items")
		return tree.MapList(v, func(element any) any { return withAllDefaults(items, element) })
	default:
		return v
	}
}

// expectation returns a clause that says what a node takes, or "".
func expectation(node tree.Map) string {
	values := texts(node["enum"])
	if len(values) > 0 {
		return ", one of " + report.List(values)
	}
	name := typeName(node)
	if name == "" {
		return ""
	}
	return ", " + name
}

// texts returns the elements of a list as text.
func texts(v any) []string {
	list, _ := v.([]any)
	result := make([]string, len(list))
	for i, element := range list {
		result[i] = tree.Text(element)
	}
	return result
}

// holdsVariable reports whether any part of v is yet to be substituted.
func holdsVariable(v any) bool {
	found := false
	tree.Walk(v, func(part any) { found = found || tree.HoldsVariable(part) })
	return found
}
