package manifest

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// step is one entry of a collection as it is to be written.
type step struct {
	from       int // the index of the entry in the source, or -1 for a new one
	key        string
	old, value any
}

// entryCount returns how many entries a collection has in the source.
func entryCount(n *yaml.Node) int {
	if n.Kind == yaml.MappingNode {
		return len(n.Content) / 2
	}
	return len(n.Content)
}

// entryNodes returns the nodes of entry i. A list's entries have no key.
func entryNodes(n *yaml.Node, i int) (key, value *yaml.Node) {
	if n.Kind == yaml.MappingNode {
		return n.Content[2*i], n.Content[2*i+1]
	}
	return nil, n.Content[i]
}

// fewEntries is the size of the buffers that spare most collections an allocation.
const fewEntries = 8

// plan decides which entries of a collection stay, go and come, and in what order.
func (w *writer) plan(buffer []step, n *yaml.Node, old, v any) []step {
	changes := w.spelling.planned(n)
	switch {
	case n.Kind == yaml.MappingNode:
		return w.planMap(buffer, n, old.(tree.Map), v.(tree.Map))
	case changes != nil:
		return listSteps(old.([]any), v.([]any), changes.from)
	}
	return planList(old.([]any), v.([]any))
}

// keptEntries tells which of a collection's entries in the source are among the steps.
func keptEntries(n *yaml.Node, steps []step) []bool {
	kept := make([]bool, entryCount(n))
	for _, s := range steps {
		if s.from >= 0 {
			kept[s.from] = true
		}
	}
	return kept
}

func planList(old, list []any) []step {
	return listSteps(old, list, tree.Align(old, list, tree.Identify(nil, old, list)).Pair(len(old)))
}

// listSteps takes the index in old of each element of a list, or -1.
func listSteps(old, list []any, from []int) []step {
	steps := make([]step, len(list))
	for j, i := range from {
		steps[j] = (step{from: i, value: list[j]})
		if i >= 0 {
			steps[j].old = old[i]
		}
	}
	return steps
}

func (w *writer) planMap(buffer []step, n *yaml.Node, old, m tree.Map) []step {
	steps := slices.Grow(buffer, len(m))
	given := old // the keys that need no new entry
	merges := w.doc.hasAnchors && slices.ContainsFunc(n.Content, isMerge)
	inherited, keepMerge := tree.Map(nil), false
	if merges {
		inherited, keepMerge = w.inheritance(n, m)
		given = tree.Map{}
		for key, v := range inherited {
			if tree.Equal(v, m[key]) {
				given[key] = v
			}
		}
	}
	last := w.lastEntries(n)
	for i := range entryCount(n) {
		keyNode, valueNode := entryNodes(n, i)
		if isMerge(keyNode) {
			if keepMerge {
				sources := w.valueOf(valueNode)
				steps = append(steps, step{from: i, old: sources, value: sources})
			}
			continue
		}
		key := w.decoder().key(keyNode)
		v, present := m[key]
		if !present {
			continue
		}
		s := step{from: i, key: key, old: old[key], value: v}
		if merges {
			s.old, given[key] = w.valueOf(valueNode), v
		}
		if i < last[key] { // an earlier copy of a repeated key stays only while the key is not edited
			if !tree.Equal(old[key], v) {
				continue
			}
			s.old = w.valueOf(valueNode)
			s.value = s.old
		}
		steps = append(steps, s)
	}
	if !merges && last == nil && len(steps) == len(m) {
		return steps
	}
	var added []string
	for key := range m {
		if _, ok := given[key]; !ok {
			added = append(added, key)
		}
	}
	added = w.orderKeys(added)
	changes := w.spelling.planned(n)
	if changes != nil {
		added = changes.added
	}
	for _, key := range added {
		steps = append(steps, step{from: -1, key: key, value: m[key]})
	}
	return steps
}

// inheritance returns what the << entries of a map bring, and whether they can
// stay: their sources are as they were, the new map has every key that they
// bring, and they override no entry that is to have another value.
func (w *writer) inheritance(n *yaml.Node, m tree.Map) (tree.Map, bool) {
	all, earlier := tree.Map{}, map[string]bool{}
	for keyNode, valueNode := range pairs(n) {
		if !isMerge(keyNode) {
			earlier[w.decoder().key(keyNode)] = true
			continue
		}
		for _, source := range append([]*yaml.Node{valueNode}, valueNode.Content...) {
			if source.Kind == yaml.AliasNode && !w.stays(source, nil, w.valueOf(source)) {
				return nil, false
			}
		}
		for key, v := range w.decoder().inherited(valueNode) {
			wanted, present := m[key]
			if !present || earlier[key] && !tree.Equal(v, wanted) {
				return nil, false
			}
			all[key] = v
		}
	}
	return all, true
}
