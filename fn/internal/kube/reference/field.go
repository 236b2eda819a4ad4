package reference

import (
	"cmp"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// field is a key of a map that holds the name of an object.
type field struct {
	key, group, kind   string
	namespaceKey, port string // keys of the same map
	form               form
	optional, config   bool
}

func (d field) read(f *finder, v any) {
	m, _ := v.(tree.Map)
	name, _ := m[d.key].(string)
	if name == "" {
		return
	}
	r := Reference{
		Path: f.path.Child(d.key), Group: d.group, Kind: d.kind, Name: name,
		Optional: d.optional || m["optional"] == true, form: d.form, namespaceKey: d.namespaceKey, config: d.config,
	}
	if d.namespaceKey != "" {
		r.Namespace = tree.At[string](m, d.namespaceKey)
	}
	if d.form == slashed && strings.Contains(name, "/") {
		r.Namespace, r.Name, _ = strings.Cut(name, "/")
	}
	if d.port != "" {
		r.Port = portOf(m[d.port])
	}
	if d.kind == "Gateway" {
		r.Key = tree.At[string](m, "sectionName")
	}
	if !d.config {
		f.found = append(f.found, r)
		return
	}
	r.Key = tree.At[string](m, "key")
	f.found = append(f.found, r)
	for _, item := range tree.At[[]any](m, "items") {
		r.Path, r.Key = r.Path.Child(), tree.At[string](item, "key")
		f.found = append(f.found, r)
	}
}

// withKey reads a volume's source as one that needs a key. If it lists items, their paths are mounted, and not its keys.
func (d field) withKey(key string) func(*finder, any) {
	return func(f *finder, v any) {
		if tree.Get(v, "items") == nil {
			d.read(f, tree.With(tree.At[tree.Map](v), key, "key"))
		}
	}
}

// readIfNoKind reads a map whose kind is the field's unless it states one.
func (d field) readIfNoKind(f *finder, v any) {
	if tree.Get(v, "kind") == nil {
		d.group = cmp.Or(tree.At[string](v, "group"), d.group)
		d.read(f, v)
	}
}

// portOf reads a port that is a name, a number, or a map with one of them.
func portOf(v any) any {
	m, isMap := v.(tree.Map)
	switch {
	case !isMap:
		return v
	case m["name"] != nil:
		return m["name"]
	}
	return m["number"]
}
