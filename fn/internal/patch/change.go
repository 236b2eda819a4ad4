package patch

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// plan returns the change that an operation may make, or nil for none, and
// whether that can wait. If it needs the operation's value, it fixes that in op.
func (d *openDocument) plan(op *Operation) (change *manifest.Change, canWait bool) {
	if op.Op == "test" {
		return nil, true
	}
	if op.Spelt != nil {
		return nil, false
	}
	change = &manifest.Change{}
	path, v := op.Path[len(d.path):], d.current
	for i, token := range path {
		last, present := i == len(path)-1, false
		switch parent := v.(type) {
		case tree.Map:
			v, present = parent[token]
			change.Path = append(change.Path, token)
		case []any:
			index, known := d.locate(parent, token)
			present, v = index < len(parent), nil
			if !known || last && op.Op == "add" && (present || token != "-") || hasTwin(parent, index) {
				return nil, false
			}
			if present {
				v = parent[index]
			}
			change.Path = append(change.Path, index)
		default:
			return nil, false
		}
		switch {
		case present:
		case op.Op == "remove":
			return nil, true
		case last && op.Op == "add" && change.Path[i] != "-":
			change.Kind = manifest.Append
		default:
			return nil, false
		}
	}
	switch {
	case op.Op == "remove":
		change.Kind = manifest.Remove
	case op.Op == "substitute":
		const mostGrowth = 1 << 10 // the limit on an object's size does not see what waits
		text, isString := v.(string)
		_, growth := op.Substitution.measure(text)
		if !isString || growth > mostGrowth {
			return nil, false
		}
		change.Value = op.Substitution.replace(text)
	case op.IfAbsent && v != nil:
		return nil, true
	default:
		value := op.Value(nil, manifest.Plain(v))
		change.Value, op.Value = value, func(*kube.Type, any) any { return value }
	}
	if !d.CanWait(*change) || change.Kind == manifest.Replace && d.makesTwin(change) || d.makesOuterTwin(*op, change) {
		return nil, false
	}
	return change, true
}

// locate returns the index of the one element that a token means, or the length of the list for none.
func (d *openDocument) locate(list []any, token string) (index int, known bool) {
	if i, isIndex := tree.Index(token); isIndex {
		return min(i, len(list)), true
	}
	selector, isSelector := tree.ParseSelector(token)
	if !isSelector {
		return len(list), token == "-"
	}
	found := d.matching(list, selector)
	if len(found) == 0 {
		return len(list), true
	}
	return found[0], len(found) == 1
}

// hasTwin reports whether an element equals the next, so that the writer cannot tell which of them changed.
func hasTwin(list []any, i int) bool { return i+1 < len(list) && tree.Equal(list[i], list[i+1]) }

// makesTwin reports whether a change gives an element of a list the value of a later one.
func (d *openDocument) makesTwin(change *manifest.Change) bool {
	index, inList := change.Path[len(change.Path)-1].(int)
	if !inList {
		return false
	}
	list := d.around(change).([]any)
	selector, isScalar := tree.Select(change.Value, []string{""})
	if !isScalar {
		return slices.Contains(list[index+1:], change.Value)
	}
	return slices.ContainsFunc(d.matching(list, selector), func(i int) bool { return i > index })
}

// makesOuterTwin is makesTwin for the elements that a change is inside. It looks
// at short lists alone, since it searches them.
func (d *openDocument) makesOuterTwin(op Operation, change *manifest.Change) bool {
	op.Was = nil
	for i, token := range change.Path[:len(change.Path)-1] {
		index, inList := token.(int)
		if !inList {
			continue
		}
		list := d.around(&manifest.Change{Path: change.Path[:i+1]}).([]any)
		if len(list) >= large {
			continue
		}
		op.Path = op.Path[len(op.Path)-len(change.Path)+i+1:]
		for _, later := range list[index+1:] {
			v, found := op.Path.Lookup(later)
			if found && change.Kind != manifest.Remove && !tree.Equal(v, change.Value) {
				continue
			}
			if sizeOf(later)-sizeOf(list[index]) > 1 || sizeOf(list[index])-sizeOf(later) > 1 {
				continue
			}
			trial := Patcher{Value: list[index]}
			if trial.Apply(op) == nil && tree.Equal(trial.Value, later) {
				return true
			}
		}
	}
	return false
}

// sizeAround counts the entries of the map or list that a change is in.
func (d *openDocument) sizeAround(change *manifest.Change) int {
	if change == nil {
		return 0
	}
	return sizeOf(d.around(change))
}

func sizeOf(v any) int { return len(tree.At[tree.Map](v)) + len(tree.At[[]any](v)) }

func (d *openDocument) around(change *manifest.Change) any {
	v := d.current
	for _, token := range change.Path[:len(change.Path)-1] {
		switch token := token.(type) {
		case string:
			v = tree.Get(v, token)
		case int:
			v = v.([]any)[token]
		}
	}
	return v
}
