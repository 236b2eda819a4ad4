package derive

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// removeWhole removes a value that may be gone already. A Secret gets no guard,
// which would show it.
func (w writer) removeWhole(path tree.Path, old any) tree.Map {
	if w.force || hasSecret(old) {
		return tree.With(operation("remove", path), true, "optional")
	}
	return w.guarded(operation("remove", path), old)
}

// remove takes OLD's entries out of a map or keyed list, and then removes that
// only if it is empty, so that a variant keeps its own entries.
func (w writer) remove(path tree.Path, old any, t *kube.Type, isElement bool) (ops []any) {
	list, isList := old.([]any)
	hasPlaces := isCommandLine(path) && slices.ContainsFunc(list, func(word any) bool { return tree.IsScalar(word) && !standsAlone(word, list) })
	if w.force || !w.leaves || isElement || tree.IsScalar(old) || hasPlaces || !isList && hasSecret(old) {
		return []any{w.removeWhole(path, old)}
	}
	var empty any = tree.Map{}
	if isList {
		empty = []any{}
	}
	for _, c := range (tree.Differ{NoIndexes: true}).Diff(old, empty, t) {
		if c.Op != tree.Removed { // the list has no key
			return []any{w.removeWhole(path, old)}
		}
		ops = append(ops, w.remove(path.Child(c.Path...), c.Old, typeAt(t, old, c.Path), c.InList)...)
	}
	return append(ops, tree.With(w.removeWhole(path, empty), true, "optional"))
}

// replacedScalars returns a replace for each scalar that leaves a list while
// another enters it. As a remove and an add, a variant with a third value, such
// as a newer --image=…, would get both.
func (w writer) replacedScalars(changes []tree.Change) (ops []any) {
	if w.force {
		return nil
	}
	var left []tree.Change
	entered := map[string][]any{}
	listOf := func(c tree.Change) string { return c.Path.Parent().String() }
	for _, c := range changes {
		switch {
		case c.InList && isCommandLine(c.Path.Parent()) && !isFlag(c.Old) && !isFlag(c.New): // it has only its place
		case c.InList && c.Op == tree.Removed && tree.IsScalar(c.Old):
			left = append(left, c)
		case c.InList && c.Op == tree.Added && tree.IsScalar(c.New):
			entered[listOf(c)] = append(entered[listOf(c)], c.New)
		}
	}
	// Values of one flag are paired first, and the rest in their order.
	for _, byFlag := range []bool{true, false} {
		var unpaired []tree.Change
		for _, c := range left {
			values := entered[listOf(c)]
			i := slices.IndexFunc(values, func(v any) bool { return !byFlag || flagOf(v) == flagOf(c.Old) })
			if i < 0 {
				unpaired = append(unpaired, c)
				continue
			}
			ops = append(ops, w.replaceWhole(c.Path, c.Old, values[i]))
			entered[listOf(c)] = slices.Delete(values, i, i+1)
		}
		left = unpaired
	}
	return ops
}

// replacedKeys returns a replace where the one element that leaves a list differs in one field from
// the one that enters it. As a remove and an add, a variant with a third host or port would get both.
func (w writer) replacedKeys(changes []tree.Change) (ops []any) {
	byList := map[string][]tree.Change{}
	for _, c := range changes {
		if c.InList && !w.force && c.Op != tree.Moved {
			list := c.Path.Parent().String()
			byList[list] = append(byList[list], c)
		}
	}
	for _, list := range tree.Keys(byList) {
		pair := byList[list]
		if len(pair) != 2 || tree.IsScalar(pair[0].Old) || tree.IsScalar(pair[1].New) || hasSecret(pair[0].Old) {
			continue
		}
		if len(tree.Differ{}.Diff(pair[0].Old, pair[1].New, nil)) == 1 {
			ops = append(ops, w.replaceWhole(pair[0].Path, pair[0].Old, pair[1].New),
				tree.With(operation("test", pair[1].Path), pair[1].New, "value")) // which fails if a variant had that key too
		}
	}
	return ops
}

// flagOf returns what stands before the = of a value such as --level=info.
func flagOf(v any) string {
	flag, _, _ := strings.Cut(tree.Text(v), "=")
	return flag
}
