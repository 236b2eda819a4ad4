package patch

import (
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// set is the action of add and replace.
func (op Operation) set(at place) (any, *report.Fault) {
	v := op.Value(at.known(), at.value)
	if op.Was == nil {
		return v, nil
	}
	was := op.Was(at.known(), at.value)
	switch {
	case tree.Equal(at.value, was):
		return v, nil
	case tree.Equal(at.value, v):
		return skipped{}, nil
	}
	return op.conflict(at, was)
}

// remove is the action of remove. A null counts as gone already.
func (op Operation) remove(at place) (any, *report.Fault) {
	if op.Was == nil || at.value == nil {
		return removed{}, nil
	}
	was := op.Was(at.known(), at.value)
	if !tree.Equal(at.value, was) {
		return op.conflict(at, was)
	}
	return removed{}, nil
}

// conflict is the outcome of an action whose place does not hold what was says.
func (op Operation) conflict(at place, was any) (any, *report.Fault) {
	switch {
	case op.Optional:
		return skipped{}, nil
	case at.value == nil:
		return nil, report.Faultf("conflict: there is no value, but was expects %v", report.Value{V: was})
	case was == nil:
		return nil, report.Faultf("conflict: the value is %v, but was expects none", report.Value{V: at.value})
	}
	return nil, report.Faultf("conflict: the value is %v, but was expects %v", report.Value{V: at.value}, report.Value{V: was})
}

// acceptsGone reports whether the operation is done if its place is missing.
func (op Operation) acceptsGone() bool { return op.Op == "remove" && op.Was != nil }

// replacesNothing reports whether the operation is a replace with was: null.
func (op Operation) replacesNothing(at place) bool {
	return op.Op == "replace" && op.Was != nil && op.Was(at.known(), nil) == nil
}

// hasMoved reports whether a move with was is done: its value is gone from
// From, and is at Path.
func (p *Patcher) hasMoved(op Operation) bool {
	_, atSource := op.From.Lookup(p.Value)
	v, atTarget := op.Path.Lookup(p.Value)
	return !atSource && atTarget && tree.Equal(v, op.Was(nil, v))
}
