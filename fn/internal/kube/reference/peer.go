package reference

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// peersOf returns the selectors by which a network policy lets pods of its own namespace in or out.
func peersOf(object tree.Map) (peers []*selector) {
	if _, field := selectorField(object); field != "podSelector" {
		return nil
	}
	read := func(f *finder, peer any) {
		sel := newSelector(f.path.Child("podSelector"), "Pod", tree.At[tree.Map](peer, "podSelector"), nil)
		if sel != nil && tree.Get(peer, "namespaceSelector") == nil {
			peers = append(peers, sel)
		}
	}
	new(finder).apply(object, []rule{{"spec/ingress/from", read}, {"spec/egress/to", read}})
	return peers
}

// brokenPeers returns the peers that select nothing because their pods now have other
// labels. A peer whose pods were deleted does no harm, and neither does a new one.
func (s *Set) brokenPeers(input *Set, i int) (breaks []Break) {
	for _, sel := range peersOf(s.members[i].Value) {
		if s.firstSelected(i, sel, "") != nil || !slices.ContainsFunc(peersOf(input.members[i].Value), sel.hasTermsOf) {
			continue
		}
		was := input.firstSelected(i, sel, "")
		if was == nil {
			continue
		}
		suits := func(v tree.Map) bool { return slices.ContainsFunc(labelledIn(v), sel.matches) }
		pods := s.members[was.member].Value
		if pods != nil && !suits(pods) && !s.isPeer(i, was.member) {
			breaks = append(breaks, Break{s.selectsNothing(sel, was.member).Under(sel.path...), sel.path, []int{was.member}, suits})
		}
	}
	return breaks
}

// isPeer reports whether any peer of a policy selects the pods of a member.
func (s *Set) isPeer(policy, member int) bool {
	return slices.ContainsFunc(peersOf(s.members[policy].Value), func(sel *selector) bool {
		return slices.ContainsFunc(labelledIn(s.members[member].Value), sel.matches)
	})
}
