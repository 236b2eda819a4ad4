package derive

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/patch"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// writer writes the operations of a JSON patch. Each has a guard, a was that
// holds the old value, so that it fails on a value that OLD did not have.
type writer struct {
	// force leaves the guards out.
	force bool
	// leaves adds and removes a map or list entry by entry.
	leaves bool
	// reinserts takes a new element out of a list that has it already, and adds it again. Moves of its neighbours may need that.
	reinserts bool
}

// operations returns a JSON patch from one object to another. It tries ways
// from the one that carries over best to the one that always works, and keeps
// the first that does give the new object.
func operations(old, now object, force bool) []any {
	t, _ := kube.ForKind(old.ref.APIVersion, old.ref.Kind)
	group, _ := old.ref.GroupVersion()
	if old.ref.Namespace != now.ref.Namespace && kube.IsClusterScoped(group, old.ref.Kind) {
		force = false // without a was, setting a namespace passes over such a kind
	}
	for _, w := range []writer{
		{force: force, leaves: true},
		{force: force, leaves: true, reinserts: true},
		{force: force, reinserts: true},
	} {
		ops := w.between(old.value, now.value, t)
		if gives(ops, old.value, now.value, t) {
			return ops
		}
	}
	return []any{writer{force: force}.replaceWhole(nil, old.value, now.value)}
}

func operation(op string, path tree.Path) tree.Map { return tree.Map{"op": op, "path": path.String()} }

func (w writer) guarded(op tree.Map, was any) tree.Map {
	if w.force {
		return op
	}
	return tree.With(op, was, "was")
}

func (w writer) replaceWhole(path tree.Path, old, now any) tree.Map {
	return w.guarded(tree.With(operation("replace", path), now, "value"), old)
}

func (w writer) between(old, now any, t *kube.Type) []any {
	differ := tree.Differ{NoIndexes: true, Leaves: w.leaves}
	changes := differ.Diff(old, now, t)
	ops := append(w.replacedScalars(changes), w.replacedKeys(changes)...)
	if len(ops) > 0 {
		old, _ = apply(ops, old, t) // a failure shows when the whole patch is tried
		changes = differ.Diff(old, now, t)
	}
	if !w.force {
		changes = withWholeCommandLines(changes, old, now)
	}
	for _, c := range changes {
		switch c.Op {
		case tree.Removed:
			ops = append(ops, w.remove(c.Path, c.Old, typeAt(t, old, c.Path), c.InList)...)
		case tree.Moved:
			ops = append(ops, tree.With(operation("move", c.Path.Parent().Child(c.Next)), c.Path.String(), "from"))
		case tree.Added:
			ops = append(ops, w.add(c, now, c.InNew || mayBeNull(c.Path.Parent(), old, t))...)
		case tree.Changed:
			ops = append(ops, w.replace(c.Path, c.Old, c.New)...)
		}
	}
	return ops
}

// typeAt returns the type at a keyed path in a value of type t.
func typeAt(t *kube.Type, v any, path tree.Path) *kube.Type {
	for i, token := range path {
		v, _ = path[i : i+1].Lookup(v)
		if t.Is(kube.List) {
			t = t.Element()
		} else {
			t = t.Child(token, v)
		}
	}
	return t
}

// mayBeNull reports whether a variant may well lack the map or list at a path.
// A struct with fields is not made, since one new field alone is no use.
func mayBeNull(path tree.Path, old any, t *kube.Type) bool {
	v, _ := path.Lookup(old)
	m, isMap := v.(tree.Map)
	return !isMap || len(m) == 0 || typeAt(t, old, path).Is(kube.Map)
}

// add adds what a change brings to the new value, now.
func (w writer) add(c tree.Change, now any, createParents bool) []any {
	op := tree.With(operation("add", c.Path), c.New, "value")
	if createParents {
		op["createParents"] = true
	}
	if !c.InList {
		return []any{w.guarded(op, nil)}
	}
	// A variant, or an earlier run, may have the element already.
	last := len(c.Path) - 1
	op["path"] = c.Path[:last].Child(c.Next).String()
	_, hasSelector := tree.ParseSelector(c.Path[last])
	keyed := hasSelector && !tree.IsScalar(c.New)
	if keyed && w.reinserts {
		return []any{w.removeWhole(c.Path, c.New), op}
	}
	op["ifAbsent"] = true
	if keyed {
		return []any{w.meetNamesake(c), op}
	}
	if addsOnlyFlag(c, now) {
		op = w.guarded(op, nil)
	}
	return []any{op}
}

// meetNamesake returns the operation for an element that is there already with the key of a new one. It stays
// in its place, and is a conflict if it differs. A port of another protocol is another port.
func (w writer) meetNamesake(c tree.Change) tree.Map {
	path := c.Path
	key, _ := tree.ParseSelector(path.Last())
	if len(key.Fields) == 1 && strings.HasSuffix(strings.ToLower(key.Fields[0]), "port") && tree.Get(c.New, "protocol") != nil {
		path = path.Parent().Child(tree.Address([]any{c.New}, 0, []string{key.Fields[0], "protocol"}))
	}
	op := operation("test", path)
	if w.force || hasSecret(c.New) {
		op["op"] = "replace"
	}
	op["value"], op["optional"] = c.New, true
	return op
}

func (w writer) replace(path tree.Path, old, now any) []any {
	if old == nil {
		return w.add(tree.Change{Path: path, New: now}, nil, false)
	}
	before, after := embedded(old), embedded(now)
	if before != nil && after != nil {
		const most = 50 // more are harder to read than the whole string
		ops := writer{force: w.force, reinserts: w.reinserts}.between(before, after, nil)
		if len(ops) <= most && gives(ops, old, now, nil) {
			return under(path, ops)
		}
	}
	return []any{w.replaceWhole(path, old, now)}
}

// under puts a path before those of the operations.
func under(path tree.Path, ops []any) []any {
	for _, op := range ops {
		m := tree.At[tree.Map](op)
		for _, field := range []string{"path", "from"} {
			if rest, ok := m[field].(string); ok {
				m[field] = path.String() + rest
			}
		}
	}
	return ops
}

// embedded returns the map that a string of several lines holds, or nil.
func embedded(v any) tree.Map {
	text, _ := v.(string)
	if !strings.Contains(text, "\n") {
		return nil
	}
	docs, err := manifest.Documents(manifest.File{Text: text})
	if err != nil || len(docs) != 1 {
		return nil
	}
	return tree.At[tree.Map](docs[0].Value)
}

// gives reports whether the operations turn one value into another, and then
// change nothing more.
func gives(ops []any, old, now any, t *kube.Type) bool {
	return !slices.ContainsFunc([]any{old, now}, func(start any) bool {
		result, ok := apply(ops, start, t)
		return !ok || !tree.Equal(result, now)
	})
}

// apply runs operations, read back from their text, and reports whether all succeed.
func apply(ops []any, v any, t *kube.Type) (any, bool) {
	patcher := patch.Patcher{Value: v, Type: t}
	for _, op := range ops {
		path, err := tree.ParsePath(tree.At[string](op, "path"))
		from, fromErr := tree.ParsePath(tree.At[string](op, "from"))
		if err != nil || fromErr != nil || patcher.Batch(patch.Operation{
			Op: tree.At[string](op, "op"), Path: path, From: from, Value: constant(op, "value"), Was: constant(op, "was"),
			Optional: tree.At[bool](op, "optional"), CreateParents: tree.At[bool](op, "createParents"), IfAbsent: tree.At[bool](op, "ifAbsent"),
		}) != nil {
			return v, false
		}
	}
	if patcher.Close() != nil {
		return v, false
	}
	return patcher.Value, true
}

// constant returns a function that gives a field of an operation, or nil if it has none.
func constant(op any, field string) func(*kube.Type, any) any {
	v, given := tree.At[tree.Map](op)[field]
	if !given {
		return nil
	}
	return func(*kube.Type, any) any { return v }
}
