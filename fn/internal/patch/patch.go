// Package patch applies JSON patch operations (RFC 6902) to copy-on-write
// values. Where the RFC would fail, its paths also take selectors, * and a way
// into YAML or JSON that is held in a string. One more operation, substitute,
// replaces the matches of a pattern in a string.
package patch

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Operation is one step of a patch.
type Operation struct {
	Op         string
	Path, From tree.Path
	// Value gives the value for a place, from its type (nil if not known) and
	// what it holds (nil for an insertion into a list).
	Value func(t *kube.Type, old any) any
	// Spelt, if not nil, is the value with spellings such as no and 0755, which an embedded document keeps.
	Spelt any
	// Was, if not nil, gives what the place must hold: at From for move and
	// copy, and else at Path. A test takes none.
	Was func(t *kube.Type, old any) any
	// Substitution is what a substitute does, in place of Value.
	Substitution *Substitution

	Optional, CreateParents, IfAbsent bool

	// overwritten is where the walk records what an add overwrites.
	overwritten *[]Overwrite
}

// Overwrite is a map or list that an add, copy or move put another value onto.
type Overwrite struct {
	// Path is keyed, and has no wildcard.
	Path     tree.Path
	Old, New any
	Type     *kube.Type
}

// Patcher applies a run of operations to one value.
type Patcher struct {
	// Value is the result so far. Once it has been read, Share must be called
	// before the next operation.
	Value any
	Type  *kube.Type
	// Declared is the type that a CRD gives, if any. It speaks where Type does not.
	Declared *kube.Type
	// Overwritten grows with each operation, except one whose Was held.
	Overwritten []Overwrite

	drafts
	// open holds the documents that Batch has not written yet, and entering the one that its operation goes into.
	open     []*openDocument
	entering *openDocument
}

// Apply applies one operation. After a fault, the patcher is of no more use.
func (p *Patcher) Apply(op Operation) *report.Fault {
	switch op.Op {
	case "move", "copy":
		return p.transfer(op)
	case "test":
		return p.run(op, op.Path, func(at place) (any, *report.Fault) {
			want := op.Value(at.known(), at.value)
			if !tree.Equal(at.value, want) {
				return nil, report.Faultf("the test failed: the value is %v, not %v", report.Value{V: at.value}, report.Value{V: want})
			}
			return at.value, nil
		})
	case "substitute":
		return p.substitute(op)
	case "remove":
		return p.run(op, op.Path, op.remove)
	}
	return p.run(op, op.Path, op.set)
}

// transfer is move and copy: a read or a removal at From, then an add at Path.
func (p *Patcher) transfer(op Operation) *report.Fault {
	moves := op.Op == "move"
	if moves && len(op.From) < len(op.Path) && slices.Equal(op.From, op.Path[:len(op.From)]) {
		return report.Faultf("a value cannot be moved into itself").Under(op.Path...)
	}
	if shared := p.sharedWildcard(op); shared > 0 {
		inner := op
		inner.From, inner.Path = op.From[shared:], op.Path[shared:]
		return p.run(Operation{Op: "test", Optional: op.Optional}, op.From[:shared], func(at place) (any, *report.Fault) {
			element := Patcher{Value: at.value, Type: at.typ, Declared: at.declared}
			fault := element.transfer(inner)
			p.Overwritten = append(p.Overwritten, element.Overwritten...)
			return element.Value, fault
		})
	}
	if moves && op.Was != nil && p.hasMoved(op) {
		return nil
	}
	stays := slices.Equal(op.From, op.Path)
	var values []any
	fault := p.run(Operation{Op: "read", Optional: op.Optional}, op.From, func(at place) (any, *report.Fault) {
		if op.Was != nil {
			was := op.Was(at.known(), at.value)
			if !tree.Equal(at.value, was) {
				return op.conflict(at, was)
			}
		}
		values = append(values, at.value)
		if moves && !stays {
			return removed{}, nil
		}
		return at.value, nil
	})
	switch {
	case fault != nil, len(values) == 0, moves && stays:
		return fault
	case len(values) > 1:
		return report.Faultf("from chooses %d values; with * in from, path must go through the same *", len(values)).Under(op.From...)
	}
	if !moves || !tree.IsScalar(values[0]) && slices.ContainsFunc(op.Path, tree.IsWildcard) {
		p.Share()
	}
	fault = p.run(Operation{Op: "add"}, op.Path, func(place) (any, *report.Fault) { return values[0], nil })
	if fault == nil && !moves && !tree.IsScalar(values[0]) && !tree.Fits(p.Value, report.MaxObject, report.MaxDepth) {
		return report.Faultf("%v", report.ErrGrown)
	}
	return fault
}

// sharedWildcard returns the length of the shortest start that From and Path
// share and that ends in the * of a list, or 0.
func (p *Patcher) sharedWildcard(op Operation) int {
	for i := 0; i+1 < min(len(op.From), len(op.Path)) && op.From[i] == op.Path[i]; i++ {
		if !tree.IsWildcard(op.From[i]) {
			continue
		}
		parent, _ := op.From[:i].Lookup(p.Value)
		if tree.At[tree.Map](parent) == nil {
			return i + 1
		}
	}
	return 0
}

func (p *Patcher) run(op Operation, path tree.Path, do action) *report.Fault {
	op.overwritten = &p.Overwritten
	w := walker{op: op, do: do, drafts: &p.drafts, entering: p.entering}
	recorded := len(p.Overwritten)
	v, fault := w.element(place{p.Value, p.Type, p.Declared}, path)
	if len(p.Overwritten) > recorded {
		p.Share()
	}
	if v == (removed{}) {
		return report.Faultf("the whole object cannot be removed here; use a strategicMergePatch with $patch: delete")
	}
	if fault == nil {
		p.Value = v
	}
	return fault
}
