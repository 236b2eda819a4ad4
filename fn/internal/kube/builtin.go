package kube

import (
	"cmp"
	"slices"
	"strings"
)

type builtinKind struct {
	apiVersion, kind string
	typ              *Type
	// removedIn is the minor version of Kubernetes that stopped serving it, if one has.
	removedIn int
}

// The scalar types that the generated table refers to.
var (
	anyType         = Type{Kind: Any}
	stringType      = Type{Kind: String}
	integerType     = Type{Kind: Integer}
	int32Type       = Type{Kind: Integer, Format: Int32}
	base64Type      = Type{Kind: String, Format: Base64}
	timeType        = Type{Kind: String, Format: Time}
	booleanType     = Type{Kind: Boolean}
	intOrStringType = Type{Kind: IntOrString, Format: Int32}
	quantityType    = Type{Kind: Quantity}
)

// customResource holds what is known of every object, whatever its kind.
var customResource = Type{Kind: Map, Fields: []Field{
	{"apiVersion", &stringType}, {"kind", &stringType}, {"metadata", &metaV1ObjectMeta},
}}

// ForKind returns the type of an object, and whether its kind is built in. Of
// any other kind only the header is known.
func ForKind(apiVersion, kind string) (t *Type, builtin bool) {
	i, found := searchKinds(apiVersion, kind)
	if !found {
		return &customResource, false
	}
	return builtinKinds[i].typ, true
}

func searchKinds(apiVersion, kind string) (int, bool) {
	return slices.BinarySearchFunc(builtinKinds, builtinKind{apiVersion: apiVersion, kind: kind},
		func(a, b builtinKind) int {
			return cmp.Or(strings.Compare(a.apiVersion, b.apiVersion), strings.Compare(a.kind, b.kind))
		})
}

// RemovedIn returns the minor version of Kubernetes that stopped serving a version of a built-in kind, or 0.
func RemovedIn(apiVersion, kind string) int {
	if i, found := searchKinds(apiVersion, kind); found {
		return builtinKinds[i].removedIn
	}
	return 0
}

// Served yields the apiVersion and kind of each built-in kind that has not been removed.
func Served(yield func(apiVersion, kind string) bool) {
	for _, k := range builtinKinds {
		if k.removedIn == 0 && !yield(k.apiVersion, k.kind) {
			return
		}
	}
}

// Child is Field, but where the table is silent it recognises the built-in
// structures that custom resources embed: a pod template, a pod spec or a list
// of containers. They are recognised in any of values, which are versions of
// what stands under the key.
func (t *Type) Child(key string, values ...any) *Type {
	if child := t.Field(key); child != nil {
		return child
	}
	for _, v := range values {
		m, _ := v.(map[string]any)
		switch {
		case IsPodSpec(m):
			return &coreV1PodSpec
		case IsPodSpec(m["spec"]):
			return &coreV1PodTemplateSpec
		case namesContainers(key) && isNamedList(v):
			return coreV1PodSpec.Field("containers")
		}
	}
	return nil
}

// PodSpec returns the type of a pod spec.
func PodSpec() *Type { return &coreV1PodSpec }

// IsPodSpec reports whether v is a map with a containers list of named maps.
func IsPodSpec(v any) bool {
	m, _ := v.(map[string]any)
	return isNamedList(m["containers"])
}

func namesContainers(key string) bool {
	return key == "containers" || key == "sidecars" || strings.HasSuffix(key, "Containers")
}

func isNamedList(v any) bool {
	list, _ := v.([]any)
	return len(list) > 0 && !slices.ContainsFunc(list, func(e any) bool {
		m, _ := e.(map[string]any)
		_, named := m["name"].(string)
		return !named
	})
}
