package patch

import (
	"slices"
	"strconv"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func (w *walker) inList(list []any, parent place, path tree.Path) (any, *report.Fault) {
	token, rest := path[0], path[1:]
	inserts := w.adds() && len(rest) == 0
	filter, isWildcard := tree.ParseWildcard(token)
	if isWildcard && !inserts {
		return w.inEach(list, parent, filter, path)
	}
	i, fault := w.locate(list, parent, path)
	if fault != nil {
		return nil, fault.Under(token)
	}
	if i < 0 {
		return list, nil
	}
	if inserts {
		v, fault := w.do(parent.element(nil))
		switch {
		case fault != nil:
			return nil, report.Faultf("add inserts into a list, so was has nothing to compare; use replace").Under(token)
		case v == (skipped{}), w.op.IfAbsent && w.holds(list, v):
			return list, nil
		case w.op.Was != nil && tree.RivalFlag(list, v) != nil:
			_, fault = w.op.conflict(parent.element(tree.RivalFlag(list, v)), nil)
			return list, fault
		}
		return w.splice(list, i, i, v), nil
	}
	recorded := w.recorded()
	v, fault := w.element(parent.element(list[i]), rest)
	if w.recorded() > recorded {
		w.recordUnder(recorded, w.address(list, parent, i))
	}
	switch {
	case fault != nil:
		return nil, fault.Under(token)
	case v == (removed{}):
		return w.splice(list, i, i+1), nil
	case tree.Same(v, list[i]):
		return list, nil
	}
	return w.set(list, i, v), nil
}

// element returns the new value for a place that is there, by a path that may be empty.
func (w *walker) element(at place, rest tree.Path) (any, *report.Fault) {
	if len(rest) > 0 {
		return w.descend(at, "", rest)
	}
	v, fault := w.act(at)
	if v == (skipped{}) {
		return at.value, nil
	}
	return v, fault
}

// address returns the token that names an element in a message. Inside a string
// it is the index, since even keys are part of a value there.
func (w *walker) address(list []any, parent place, i int) string {
	if w.embedded {
		return strconv.Itoa(i)
	}
	return tree.Address(list, i, tree.Identify(parent.known(), list))
}

// inEach goes on in every element that the wildcard at the start of a path chooses.
// Under another wildcard, one with a selector needs a match in only one of the lists.
func (w *walker) inEach(list []any, parent place, filter tree.Selector, path tree.Path) (any, *report.Fault) {
	if filter.Fields != nil && !slices.ContainsFunc(list, filter.Matches) && !w.needsNoElement(list, parent, path) {
		w.unmatched = true
		return nil, w.missingElement(list, filter).Under(path[0])
	}
	results := make([]any, 0, len(list))
	var firstUnmatched *report.Fault
	chosenBefore := w.chosen
	for i, element := range list {
		if !filter.Matches(element) {
			results = append(results, element)
			continue
		}
		recorded := w.recorded()
		v, fault := w.element(parent.element(element), path[1:])
		if fault != nil && w.unmatched {
			if firstUnmatched == nil {
				firstUnmatched = fault.Under(w.address(list, parent, i))
			}
			results, w.unmatched = append(results, element), false
			continue
		}
		if fault != nil {
			return nil, fault.Under(w.address(list, parent, i))
		}
		if w.recorded() > recorded {
			w.recordUnder(recorded, w.address(list, parent, i))
		}
		if v != (removed{}) {
			results = append(results, v)
		}
		if filter.Fields != nil && !slices.ContainsFunc(path[1:], isSelectingWildcard) {
			w.chosen++
		}
	}
	if firstUnmatched != nil && w.chosen == chosenBefore {
		w.unmatched = true
		return nil, firstUnmatched
	}
	if slices.EqualFunc(list, results, tree.Same) {
		return list, nil
	}
	return results, nil
}

func isSelectingWildcard(token string) bool {
	filter, isWildcard := tree.ParseWildcard(token)
	return isWildcard && filter.Fields != nil
}

// needsNoElement reports whether the operation is skipped, or is done already,
// if a list has no element for the start of a path.
func (w *walker) needsNoElement(list []any, parent place, path tree.Path) bool {
	switch {
	case w.op.Optional:
		return true
	case w.op.Was == nil || len(path) > 1:
		return false
	case w.op.Op == "replace": // the new element need not match the selector of the old
		_, isIndex := tree.Index(path[0])
		return !isIndex && w.holds(list, w.op.Value(parent.element(nil).known(), nil))
	}
	return w.op.acceptsGone()
}

// locate returns the index that the start of a path means, or -1 to skip the operation.
func (w *walker) locate(list []any, parent place, path tree.Path) (int, *report.Fault) {
	token, inserts := path[0], w.adds() && len(path) == 1
	i, isIndex := tree.Index(token)
	selector, isSelector := tree.ParseSelector(token)
	var found []int
	if isSelector {
		found = w.matching(list, selector)
	}
	switch {
	case token == "-" && inserts:
		return len(list), nil
	case isIndex && (i < len(list) || i == len(list) && inserts):
		return i, nil
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, report.Faultf("%d elements match, so it is not clear which one is meant; add a field to the selector, use an index, or put * before the selector to take them all", len(found))
	case token == "-" || tree.IsWildcard(token):
		return 0, report.Faultf(`"-" is only for the end of an add, which cannot end in "*"`)
	case !isIndex && !isSelector:
		return 0, report.Faultf("this is a list, which takes an index, [key=value], [=scalar], * or -%v", selectorHint(list, token))
	case w.needsNoElement(list, parent, path):
		return -1, nil
	case isIndex:
		return 0, report.Faultf("not found: the list has %d elements, counted from 0", len(list))
	}
	return 0, w.missingElement(list, selector)
}
