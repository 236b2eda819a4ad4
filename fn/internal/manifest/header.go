package manifest

import (
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// RefOf names an object by its header.
func RefOf(object any) report.Ref {
	m, _ := object.(tree.Map)
	metadata, _ := m["metadata"].(tree.Map)
	ref := report.Ref{
		APIVersion: tree.At[string](m, "apiVersion"), Kind: tree.At[string](m, "kind"),
		Namespace: tree.At[string](metadata, "namespace"), Name: tree.At[string](metadata, "name"),
	}
	if ref.Name == "" {
		ref.Name = tree.At[string](metadata, "generateName")
	}
	return ref
}

// IsList reports whether v is a List, a RoleList or the like. A custom resource
// whose kind only ends that way has a name.
func IsList(v any) bool {
	m, _ := v.(tree.Map)
	kind, _ := m["kind"].(string)
	if !strings.HasSuffix(kind, "List") {
		return false
	}
	items, present := m["items"]
	_, isList := items.([]any)
	return present && (isList || items == nil) && (kind == "List" || kind == "ResourceList" || RefOf(m).Name == "")
}
