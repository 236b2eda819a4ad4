package mutation

import (
	"slices"
	"sort"

	"github.com/release-fn/release-fn/fn/internal/check"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// check looks at the object after the last mutation, and blames each finding on the mutation behind it.
func (p *Pass) check(s *subject) {
	before := s.steps[0].Before
	p.checkLosses(s)
	found := slices.Concat(lostIdentity(s), plainValuesUnderSOPS(before, s.value), hiddenData(before, s.value), p.checker.Changes(before, s.value))
	if len(found) == 0 {
		return
	}
	blame := blame{steps: s.steps}
	keysAfter := map[int]map[string]bool{}
	isThereAfter := func(step int, f check.Finding) bool {
		if keysAfter[step] == nil {
			keysAfter[step] = map[string]bool{}
			for _, then := range p.checker.Changes(before, versionAfter(s.steps, step)) {
				keysAfter[step][then.Key] = true
			}
		}
		return keysAfter[step][f.Key]
	}
	for _, f := range found {
		by := blame.at(f.Path, f.Misplaced)
		if f.Relational {
			// A mount that was right can lose its volume to a later mutation.
			first := sort.Search(len(s.steps)-1, func(i int) bool { return isThereAfter(i, f) })
			by = s.steps[first].Mutation
		}
		if !by.allows(f.ID) {
			s.say(by.Label, f.Fault, report.Public)
		}
	}
}

func lostIdentity(s *subject) []check.Finding {
	lost := func(path ...string) []check.Finding {
		return []check.Finding{{Fault: report.Faultf("the object has lost this part of its identity").Under(path...)}}
	}
	switch {
	case s.ref.APIVersion == "":
		return lost("apiVersion")
	case s.ref.Kind == "":
		return lost("kind")
	case s.ref.Name == "" && s.source.Ref.Name != "":
		return lost("metadata", "name")
	}
	return nil
}

// hiddenData finds a change to a Secret's data that has no effect, since stringData still gives the key.
func hiddenData(before, after tree.Map) (found []check.Finding) {
	if before == nil || after["kind"] != "Secret" {
		return nil
	}
	for _, key := range tree.Keys(tree.At[tree.Map](after, "stringData")) {
		kept := func(field string) bool { return tree.Equal(tree.Get(before, field, key), tree.Get(after, field, key)) }
		if tree.Get(after, "data", key) != nil && !kept("data") && kept("stringData") {
			fault := report.Faultf("stringData has this key too, and the server takes that value; change or remove it there")
			found = append(found, check.Finding{Fault: fault.WithID(report.Broken).Under("data", key)})
		}
	}
	return found
}
