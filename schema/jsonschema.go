package schema

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
)

type object = map[string]any

// JSONSchema returns the JSON Schema (draft 7) of a Release, from the types that Decode reads.
func JSONSchema() string {
	root := describer{}.describe(reflect.TypeFor[Release](), member{}, "#")
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", "Release"
	root["description"] = "The config of release-fn: mutations to apply to Kubernetes objects, and gates to judge."
	properties := root["properties"].(object)
	properties["kind"].(object)["enum"] = []string{"Release", "GatedRelease"}

	mutation := properties["mutations"].(object)["items"].(object)
	mutation["anyOf"] = []any{object{"required": []string{"type"}}, object{"required": []string{"extend"}}}

	// convoy's controller has more fields, and a spec.source of its own.
	spec := properties["spec"].(object)
	source := spec["properties"].(object)["source"].(object)
	spec["properties"].(object)["source"] = object{"description": source["description"]}
	delete(root, "additionalProperties")
	delete(spec, "additionalProperties")
	root["if"] = object{"properties": object{"apiVersion": object{"pattern": "^" + regexp.QuoteMeta(ConvoyGroup) + "/"}}}
	root["else"] = object{
		"propertyNames": object{"enum": KeysOf[Release]()},
		"properties":    object{"spec": object{"propertyNames": object{"enum": KeysOf[ReleaseSpec]()}, "properties": object{"source": source}}},
	}

	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(root) // it holds only maps, lists and strings
	return text.String()
}

// describer holds the place of each struct that is being described, for one that holds itself.
type describer map[reflect.Type]string

func (d describer) describe(t reflect.Type, m member, at string) object {
	if s, ok := reflect.New(t).Interface().(scalar); ok {
		return s.jsonSchema()
	}
	switch t.Kind() {
	case reflect.Interface:
		return object{}
	case reflect.Pointer:
		return d.describe(t.Elem(), m, at)
	case reflect.Struct:
		return d.fields(t, at)
	case reflect.Map:
		return object{"type": "object", "additionalProperties": d.describe(t.Elem(), member{}, at+"/additionalProperties")}
	case reflect.Slice:
		if m.one {
			at += "/anyOf/0"
		}
		list := object{"type": "array", "items": d.describe(t.Elem(), m, at+"/items")}
		if m.one {
			return object{"anyOf": []any{list, list["items"]}}
		}
		return list
	case reflect.String:
		if len(m.enum) > 0 {
			return object{"type": "string", "enum": m.enum}
		}
		return object{"type": "string"}
	case reflect.Bool:
		return object{"type": "boolean"}
	}
	return object{"type": "integer"}
}

func (d describer) fields(t reflect.Type, at string) object {
	if outer, within := d[t]; within {
		return object{"$ref": outer}
	}
	d[t] = at
	defer delete(d, t)
	properties := object{}
	s := object{"type": "object", "properties": properties, "additionalProperties": false}
	for _, m := range membersOf(t) {
		property := d.describe(m.Type, m, at+"/properties/"+m.key)
		properties[m.key], property["description"] = property, m.Tag.Get("doc")
		if m.required {
			required, _ := s["required"].([]string)
			s["required"] = append(required, m.key)
		}
	}
	return s
}
