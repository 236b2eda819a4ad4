package mutation

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/pattern"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// header is the literal part of a target. An empty field stands for any value.
type header struct{ kind, name, namespace string }

// clueField is where in an object a clue is found.
type clueField int

const (
	inName clueField = iota
	inNamespace
	inKind
	inLabels
	inAnnotations
	clueFields
)

// clue is something that an object has and a target asks for: a part of its name,
// namespace or kind, or the key of a label or annotation, with or without its value.
type clue struct {
	in          clueField
	text, value string
}

// index finds the rules that may match an object, so that thousands of targets
// cost each object no more than a few. A rule is filed under its header, or under
// a set of clues of which every object that it matches has one.
type index struct {
	byHeader            map[header][]int
	byName, byNamespace bool
	byClue              map[clue][]int
	// lengths holds the lengths of the clues' texts in each field.
	lengths [clueFields][]int
}

// newIndex files each rule under whatever it shares with the fewest others.
func newIndex(rules []*rule) index {
	x := index{byHeader: map[header][]int{}, byClue: map[clue][]int{}}
	choices := make([][][]clue, len(rules))
	headerUses, clueUses := map[header]int{}, map[clue]int{}
	for i, r := range rules {
		headerUses[r.target.header()]++
		choices[i] = r.target.clues()
		for _, c := range slices.Concat(choices[i]...) {
			clueUses[c]++
		}
	}
	for i, r := range rules {
		if r.runsOnce {
			continue
		}
		h := r.target.header()
		var best []clue
		fewest := headerUses[h]
		for _, set := range choices[i] {
			uses := 0
			for _, c := range set {
				uses = max(uses, clueUses[c])
			}
			if uses < fewest {
				best, fewest = set, uses
			}
		}
		if best == nil {
			x.byHeader[h] = append(x.byHeader[h], i)
			x.byName, x.byNamespace = x.byName || h.name != "", x.byNamespace || h.namespace != ""
		}
		for _, c := range best {
			x.byClue[c] = append(x.byClue[c], i)
			if !slices.Contains(x.lengths[c.in], len(c.text)) {
				x.lengths[c.in] = append(x.lengths[c.in], len(c.text))
			}
		}
	}
	return x
}

func (t *target) header() header {
	return header{t.kind.Literal(), t.name.Literal(), t.namespace.Literal()}
}

// clues returns sets of clues. An object that the target matches has one of each set.
func (t *target) clues() [][]clue {
	return slices.Concat(patternClues(inName, t.name), patternClues(inNamespace, t.namespace), patternClues(inKind, t.kind),
		selectorClues(inLabels, t.labels), selectorClues(inAnnotations, t.annotations))
}

func patternClues(in clueField, p pattern.Pattern) (sets [][]clue) {
	for _, need := range p.Needs() {
		var set []clue
		for _, text := range need {
			set = append(set, clue{in: in, text: text})
		}
		sets = append(sets, set)
	}
	return sets
}

func selectorClues(in clueField, selector labels.Selector) (sets [][]clue) {
	if selector == nil {
		return nil
	}
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		switch r.Operator() {
		case selection.Equals, selection.DoubleEquals, selection.In:
			var set []clue
			for _, value := range r.ValuesUnsorted() {
				set = append(set, clue{in, r.Key(), value})
			}
			sets = append(sets, set)
		case selection.Exists, selection.GreaterThan, selection.LessThan:
			sets = append(sets, []clue{{in: in, text: r.Key()}})
		}
	}
	return sets
}

func labelsOf(object tree.Map) tree.Map { return tree.At[tree.Map](object, "metadata", "labels") }

// candidates returns, in order, the rules from a given one on that may match.
func (x *index) candidates(s *subject, from int) []int {
	names, namespaces := []string{""}, []string{""}
	if x.byName {
		names = append(append(names, s.ref.Name), s.earlierNames...)
	}
	if x.byNamespace {
		namespaces = append(namespaces, s.ref.Namespace)
	}
	var found []int
	for _, kind := range []string{"", s.ref.Kind} {
		for _, name := range names {
			for _, namespace := range namespaces {
				found = append(found, x.byHeader[header{kind, name, namespace}]...)
			}
		}
	}
	if len(x.byClue) > 0 {
		found = slices.Concat(found, x.byParts(inName, s.ref.Name), x.byParts(inName, s.earlierNames...),
			x.byParts(inNamespace, s.ref.Namespace), x.byParts(inKind, s.ref.Kind),
			x.byEntries(inLabels, labelsOf(s.value)), x.byEntries(inAnnotations, krm.Annotations(s.value)))
	}
	slices.Sort(found)
	start, _ := slices.BinarySearch(found, from)
	return slices.Compact(found[start:])
}

// byParts returns the rules that are filed under any part of some texts.
func (x *index) byParts(in clueField, texts ...string) (found []int) {
	for _, text := range texts {
		for _, length := range x.lengths[in] {
			for start := 0; start+length <= len(text); start++ {
				found = append(found, x.byClue[clue{in: in, text: text[start : start+length]}]...)
			}
		}
	}
	return found
}

// byEntries returns the rules that are filed under any of some labels or annotations.
func (x *index) byEntries(in clueField, entries tree.Map) (found []int) {
	for key := range entries {
		if slices.Contains(x.lengths[in], len(key)) {
			found = append(found, x.byClue[clue{in: in, text: key}]...)
			found = append(found, x.byClue[clue{in, key, labelSet(entries).Get(key)}]...)
		}
	}
	return found
}

// isOutdatedBy reports whether a step changed labels or annotations that rules are filed under.
func (x *index) isOutdatedBy(step Step) bool {
	return x.lengths[inLabels] != nil && !tree.Same(labelsOf(step.Before), labelsOf(step.After)) ||
		x.lengths[inAnnotations] != nil && !tree.Same(krm.Annotations(step.Before), krm.Annotations(step.After))
}
