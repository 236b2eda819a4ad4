package crd

import (
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// celValue returns v as a rule sees it: with its defaults, with field names that
// CEL can spell, and with the types that the schema gives its scalars.
func celValue(node tree.Map, v any) any {
	if node == nil {
		return v
	}
	switch v := orDefault(node, v).(type) {
	case tree.Map:
		return celObject(node, v)
	case []any:
		items := tree.At[tree.Map](node, "items")
		list := tree.MapList(v, func(element any) any { return celValue(items, element) })
		if node["x-kubernetes-list-type"] == "set" || node["x-kubernetes-list-type"] == "map" {
			return unordered{types.NewDynamicList(types.DefaultTypeAdapter, list)}
		}
		return list
	case string:
		return celString(tree.At[string](node, "format"), v)
	case int64, uint64, float64:
		f, _ := toFloat(v)
		_, isFloat := v.(float64)
		switch {
		case node["type"] == "number":
			return f
		case isFloat:
			return tree.Number(f)
		}
		return v
	default:
		return v
	}
}

// unordered is a list of type set or map, which equals any list with the same elements.
type unordered struct{ traits.Lister }

func (u unordered) Equal(other ref.Val) ref.Val {
	list, isList := other.(traits.Lister)
	if !isList || list.Size() != u.Size() {
		return types.False
	}
	return types.Bool(!slices.ContainsFunc(elements(u), func(element ref.Val) bool { return list.Contains(element) != types.True }))
}

func celObject(node, object tree.Map) tree.Map {
	result := make(tree.Map, len(object))
	for name, field := range withDefaults(node, object) {
		property := tree.At[tree.Map](node, "properties", name)
		switch {
		case property == nil:
			result[name] = celValue(fieldNode(node, name), field)
		case field == nil: // to a rule, a null field is absent
		case isKeyword(name):
			result[name] = celValue(property, field)
			result["__"+name+"__"] = result[name]
		default:
			result[escape(name)] = celValue(property, field)
		}
	}
	return result
}

func isKeyword(name string) bool {
	switch name {
	case "true", "false", "null", "in", "as", "break", "const", "continue", "else", "for", "function", "if",
		"import", "let", "loop", "package", "namespace", "return", "var", "void", "while":
		return true
	}
	return false
}

// escape spells a field's name as Kubernetes does in CEL.
func escape(name string) string {
	name = strings.ReplaceAll(name, "__", "__underscores__")
	name = strings.ReplaceAll(name, ".", "__dot__")
	name = strings.ReplaceAll(name, "-", "__dash__")
	return strings.ReplaceAll(name, "/", "__slash__")
}

// celString converts text to the type of its format. Text that does not have the format stays text.
func celString(format, text string) any {
	var v any
	var err error
	switch format {
	case "duration":
		duration, valid := parseDuration(text)
		if valid {
			v = duration
		}
	case "date":
		v, err = time.Parse(time.DateOnly, text)
	case "date-time":
		v, err = time.Parse(time.RFC3339, strings.ToUpper(text))
	case "byte":
		v, err = base64.StdEncoding.DecodeString(text)
	}
	if v == nil || err != nil {
		return text
	}
	return v
}
