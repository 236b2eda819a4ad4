package kube

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Definition is what a CRD or an OpenAPI file says of one version of a kind.
type Definition struct {
	APIVersion, Kind string
	// ClusterScoped is set if a CRD says that the kind has no namespace.
	ClusterScoped bool

	schema      map[string]any
	definitions map[string]any // what a $ref can name

	once sync.Once
	typ  *Type
}

// Definitions returns the kinds that a CRD, or an OpenAPI document in the form
// that kustomize takes, defines. It does not read their schemas yet.
func Definitions(doc map[string]any) []*Definition {
	var all []*Definition
	if doc["kind"] == "CustomResourceDefinition" {
		group, kind := get[string](doc, "spec", "group"), get[string](doc, "spec", "names", "kind")
		for _, version := range get[[]any](doc, "spec", "versions") {
			schema := get[map[string]any](version, "schema", "openAPIV3Schema")
			all = append(all, &Definition{APIVersion: group + "/" + get[string](version, "name"), Kind: kind, schema: schema, ClusterScoped: get[string](doc, "spec", "scope") == "Cluster"})
		}
		return all
	}
	definitions := get[map[string]any](doc, "definitions")
	if definitions == nil {
		definitions = get[map[string]any](doc, "components", "schemas")
	}
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		schema := get[map[string]any](definitions, name)
		for _, gvk := range get[[]any](schema, "x-kubernetes-group-version-kind") {
			apiVersion := strings.TrimPrefix(get[string](gvk, "group")+"/"+get[string](gvk, "version"), "/")
			all = append(all, &Definition{APIVersion: apiVersion, Kind: get[string](gvk, "kind"), schema: schema, definitions: definitions})
		}
	}
	return all
}

// Schema returns the openAPIV3Schema of a CRD's version, or nil for what an OpenAPI file defines.
func (d *Definition) Schema() map[string]any {
	if d == nil || d.definitions != nil {
		return nil
	}
	return d.schema
}

// Type reads the types of the kind's fields, and how its lists merge.
// It is nil for a nil definition.
func (d *Definition) Type() *Type {
	if d == nil {
		return nil
	}
	d.once.Do(func() {
		d.typ = &Type{}
		schemaReader{d.definitions, map[string]*Type{}}.fill(d.typ, d.schema)
	})
	return d.typ
}

type schemaReader struct {
	definitions map[string]any
	named       map[string]*Type
}

// refName returns the definition that a schema stands for, or "".
func refName(schema map[string]any) string {
	if all := get[[]any](schema, "allOf"); len(all) == 1 {
		schema = get[map[string]any](all[0])
	}
	ref := get[string](schema, "$ref")
	return ref[strings.LastIndexByte(ref, '/')+1:]
}

func (r schemaReader) read(schema map[string]any) *Type {
	name := refName(schema)
	if schema == nil || r.named[name] != nil {
		return r.named[name]
	}
	t := &Type{}
	if name != "" {
		r.named[name], schema = t, get[map[string]any](r.definitions, name)
	}
	r.fill(t, schema)
	return t
}

var scalarKinds = map[string]Kind{"string": String, "integer": Integer, "number": Number, "boolean": Boolean}

func (r schemaReader) fill(t *Type, schema map[string]any) {
	if schema["x-kubernetes-int-or-string"] == true || schema["format"] == "int-or-string" {
		t.Kind = IntOrString
		return
	}
	if kind, isScalar := scalarKinds[get[string](schema, "type")]; isScalar {
		t.Kind = kind
		return
	}
	items := get[map[string]any](schema, "items")
	if items != nil || schema["type"] == "array" {
		t.Kind, t.Elem = List, r.read(items)
		if name := refName(items); name != "" {
			items = get[map[string]any](r.definitions, name)
		}
		t.Strategy, t.Keys = listStrategy(schema, items)
		return
	}
	t.Elem = r.read(get[map[string]any](schema, "additionalProperties"))
	properties := get[map[string]any](schema, "properties")
	if schema["type"] == "object" || properties != nil || t.Elem != nil {
		t.Kind = Map
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		t.Fields = append(t.Fields, Field{name, r.read(get[map[string]any](properties, name))})
	}
}

func listStrategy(list, element map[string]any) (Strategy, []Key) {
	var keys []Key
	addKey := func(name string) {
		if name != "" && !slices.ContainsFunc(keys, func(k Key) bool { return k.Name == name }) {
			keys = append(keys, Key{Name: name, Default: get[any](element, "properties", name, "default")})
		}
	}
	patch, listType := get[string](list, "x-kubernetes-patch-strategy"), list["x-kubernetes-list-type"]
	merges := strings.Contains(patch, "merge")
	if merges {
		addKey(get[string](list, "x-kubernetes-patch-merge-key"))
	}
	for _, name := range get[[]any](list, "x-kubernetes-list-map-keys") {
		addKey(get[string](name))
	}
	switch {
	case patch == "replace":
		return Replace, nil
	case len(keys) > 0:
		return Keyed, keys
	case merges, listType == "set":
		return Set, nil
	case listType == "atomic":
		return Replace, nil
	}
	return Unknown, nil
}

// WithList returns t, which may be nil, with a keyed list at a path whose "*"
// stands for a list's elements or a map's values. It changes t.
func (t *Type) WithList(path, keys []string) *Type {
	if t == nil {
		t = &Type{}
	}
	switch {
	case len(path) == 0:
		t.Strategy, t.Keys = Keyed, nil
		for _, name := range keys {
			t.Keys = append(t.Keys, Key{Name: name})
		}
	case path[0] == "*":
		t.Elem = t.Elem.WithList(path[1:], keys)
	default:
		i, found := t.search(path[0])
		if !found {
			t.Fields = slices.Insert(t.Fields, i, Field{Name: path[0]})
		}
		t.Fields[i].Type = t.Fields[i].Type.WithList(path[1:], keys)
	}
	return t
}

func get[T any](v any, keys ...string) T {
	for _, key := range keys {
		m, _ := v.(map[string]any)
		v = m[key]
	}
	t, _ := v.(T)
	return t
}
