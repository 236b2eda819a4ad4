package derive

import (
	"strings"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/patch"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// operations returns a JSON patch from one object to another. It tries ways
// from the one that carries over best to the one that always works, and keeps
// the first that does give the new object.
func operations(old, now object) []any {
	t, _ := schema.ForKind(old.ref.APIVersion, old.ref.Kind)
	for _, leaves := range []bool{true, false} {
		if ops := between(nil, old.value, now.value, t, leaves); gives(ops, old.value, now.value, t) {
			return ops
		}
	}
	return replaceWhole(nil, old.value, now.value)
}

func operation(op string, path tree.Path) tree.Map { return tree.Map{"op": op, "path": path.String()} }

func withValue(op string, path tree.Path, v any) tree.Map {
	return tree.With(operation(op, path), v, "value")
}

// replaceWhole tests first, so that a variant's own entries are not lost in silence.
func replaceWhole(path tree.Path, old, now any) []any {
	return []any{withValue("test", path, old), withValue("replace", path, now)}
}

func between(root tree.Path, old, now any, t *schema.Type, leaves bool) (ops []any) {
	for _, c := range (tree.Differ{NoIndexes: true, Leaves: leaves}).Diff(old, now, t) {
		path := root.Child(c.Path...)
		switch c.Op {
		case tree.Removed:
			ops = append(ops, operation("remove", path))
		case tree.Moved:
			ops = append(ops, tree.With(operation("move", path[:len(path)-1].Child(c.Next)), path.String(), "from"))
		case tree.Added:
			ops = append(ops, add(path, c)...)
		case tree.Changed:
			ops = append(ops, replace(path, c.Old, c.New)...)
		}
	}
	return ops
}

func add(path tree.Path, c tree.Change) (ops []any) {
	op := withValue("add", path, c.New)
	if c.InNew {
		op["createParents"] = true
	}
	if !c.InList {
		return []any{op}
	}
	// A variant may have the element already, and must not get it twice.
	op["path"] = path[:len(path)-1].Child(c.Next).String()
	if _, keyed := tree.ParseSelector(path[len(path)-1]); keyed && tree.IsScalar(c.New) {
		op["ifAbsent"] = true
	} else if keyed {
		ops = append(ops, tree.With(operation("remove", path), true, "optional"))
	}
	return append(ops, op)
}

func replace(path tree.Path, old, now any) []any {
	if !tree.IsScalar(old) {
		return replaceWhole(path, old, now)
	}
	if before, after := embedded(old), embedded(now); before != nil && after != nil {
		const most = 50 // each one reads and writes the whole document
		if ops := between(nil, before, after, nil, false); len(ops) <= most && gives(ops, old, now, nil) {
			return between(path, before, after, nil, false)
		}
	}
	return []any{withValue("replace", path, now)}
}

// embedded returns the map that a string of several lines holds, or nil.
func embedded(v any) tree.Map {
	if text, _ := v.(string); strings.Contains(text, "\n") {
		if docs, err := manifest.Documents(manifest.File{Text: text}); err == nil && len(docs) == 1 {
			return tree.At[tree.Map](docs[0].Value)
		}
	}
	return nil
}

// gives reports whether the operations, read back from their text, turn one value into another.
func gives(ops []any, old, now any, t *schema.Type) bool {
	patcher := patch.Patcher{Value: old, Type: t}
	for _, op := range ops {
		path, err := tree.ParsePath(tree.At[string](op, "path"))
		from, fromErr := tree.ParsePath(tree.At[string](op, "from"))
		if err != nil || fromErr != nil || patcher.Apply(patch.Operation{
			Op: tree.At[string](op, "op"), Path: path, From: from, Value: func(*schema.Type, any) any { return tree.Get(op, "value") },
			Optional: tree.At[bool](op, "optional"), CreateParents: tree.At[bool](op, "createParents"), IfAbsent: tree.At[bool](op, "ifAbsent"),
		}) != nil {
			return false
		}
	}
	return tree.Equal(patcher.Value, now)
}
