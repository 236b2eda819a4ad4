package patch

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// listIndex finds the elements of a list by some of their fields. It follows
// insertions and removals in a log, and so need not be built again for each.
type listIndex struct {
	fields []string
	byID   map[string][]indexEntry
	shifts []shift
}

// indexEntry is where an element stood after so many shifts.
type indexEntry struct{ at, shifts int }

// shift is an insertion (+1) or a removal (-1).
type shift struct{ at, by int }

// mostShifts balances reading the log against building the index.
const mostShifts = 2048

func (x *listIndex) add(i int, element any) {
	if id, ok := tree.Identity(element, x.fields); ok {
		x.byID[id] = append(x.byID[id], indexEntry{i, len(x.shifts)})
	}
}

// spliced follows a change that put the elements v in place of those from i to j.
func (x *listIndex) spliced(i, j int, v []any) {
	if x == nil || x.byID == nil {
		return
	}
	for range j - i {
		x.shifts = append(x.shifts, shift{i, -1})
	}
	for n, element := range v {
		x.shifts = append(x.shifts, shift{i + n, +1})
		x.add(i+n, element)
	}
}

func (x *listIndex) find(list []any, s tree.Selector) (found []int) {
	if x.byID == nil || !slices.Equal(x.fields, s.Fields) || len(x.shifts) > mostShifts {
		*x = listIndex{fields: s.Fields, byID: make(map[string][]indexEntry, len(list))}
		for i, element := range list {
			x.add(i, element)
		}
	}
entries:
	for _, entry := range x.byID[s.Identity()] {
		for _, sh := range x.shifts[entry.shifts:] {
			if sh.by < 0 && sh.at == entry.at {
				continue entries
			} else if sh.at <= entry.at {
				entry.at += sh.by
			}
		}
		found = append(found, entry.at)
	}
	return found
}
