package mutation

import (
	"slices"
	"sync/atomic"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube/reference"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// This file refuses a change that breaks a link: a reference, key, named port or
// selector by which one object finds another.

// deployed returns an object if it goes to the cluster, and otherwise nil.
func deployed(object tree.Map) tree.Map {
	if krm.IsLocalConfig(object) {
		return nil
	}
	return object
}

func (p *Pass) checksLinks() bool {
	return !slices.Contains(p.release.Spec.Allow, string(report.Broken))
}

// mayBreakLink is a quick test of what the mutations did to the object, apart from its identity.
// It must be made of every object, changed or not, since a selector and a label that it excludes may be in any two.
func (p *Pass) mayBreakLink(s *subject) bool {
	p.exclusions.See(s.value)
	if len(s.steps) > 0 && reference.MayBreak(deployed(s.steps[0].Before), deployed(s.value), &p.exclusions) {
		return true
	}
	return p.exclusions.Met()
}

// mayBreakLinks reports whether checkLinks has work to do. A rename is safe if references follow it,
// except that of a Namespace, and so is a move that leaves all the objects in one namespace, unless a selector names the old one.
func (set *wholeSet) mayBreakLinks(follow bool) bool {
	if !set.pass.checksLinks() {
		return false
	}
	var mayBreak atomic.Bool
	set.each(set.inOrder(), func(s *subject) {
		if !mayBreak.Load() && (set.pass.mayBreakLink(s) || s.isRenamed() && (!follow || s.ref.Kind != s.source.Ref.Kind || reference.IsNamespace(s.value))) {
			mayBreak.Store(true)
		}
	})
	moved, namespaces := false, map[string]bool{}
	for _, s := range set.inOrder() {
		moved = moved || s.ref.Namespace != s.source.Ref.Namespace && s.isRenamed()
		if !namespaces[s.ref.Namespace] && deployed(s.value) != nil && !set.pass.isClusterScoped(s.ref) {
			namespaces[s.ref.Namespace] = true
		}
	}
	return mayBreak.Load() || moved && (len(namespaces) > 1 || slices.ContainsFunc(set.inOrder(), namesNamespaces))
}

func namesNamespaces(s *subject) bool { return reference.NamesNamespaces(s.value) }

// checkLinks compares the links of the input with those of the outcome.
func (set *wholeSet) checkLinks() {
	if set.unfollowed == nil {
		return
	}
	subjects := set.inOrder()
	before, after := make([]reference.Member, len(subjects)), make([]reference.Member, len(subjects))
	for i, s := range subjects {
		after[i] = set.member(s)
		after[i].Value = deployed(s.value)
		before[i] = after[i]
		before[i].Value, before[i].Past, before[i].RenamedBy = deployed(s.original()), nil, 0
		before[i].ClusterScoped = set.pass.isClusterScoped(s.source.Ref)
	}
	input, final := reference.NewSet(before), reference.NewSet(after)
	set.eachIndex(len(subjects), func(i int) {
		if after[i].Value == nil {
			return
		}
		for _, b := range final.Broken(input, i) {
			by := set.breaker(i, b)
			if by == nil || by.allows(report.Broken) {
				continue
			}
			privacy := report.Public
			if slices.ContainsFunc(b.Targets, func(t int) bool { return subjects[t].isTainted() }) {
				privacy = report.SecretSource
			}
			subjects[i].say(by.Label, b.Fault.WithID(report.Broken), privacy)
		}
	})
}

// breaker returns the mutation that broke a link of subject i: the one that took from
// the target what the link needs, or wrote the link, or moved the referrer, or made the target.
func (set *wholeSet) breaker(i int, b reference.Break) *Entry {
	var by *Entry
	try := func(members []int, broke func(Step) bool) {
		for _, m := range members {
			for _, step := range slices.Backward(unpacked(set.unfollowed.steps[m])) {
				if by == nil && broke(step) {
					by = step.Mutation
				}
			}
		}
	}
	try(b.Targets, func(s Step) bool { return b.Suits(deployed(s.Before)) && !b.Suits(deployed(s.After)) })
	try([]int{i}, func(s Step) bool {
		before, _ := b.Written.Lookup(s.Before)
		after, _ := b.Written.Lookup(s.After)
		return !tree.Equal(before, after)
	})
	try([]int{i}, func(s Step) bool { return manifest.RefOf(s.Before).Namespace != manifest.RefOf(s.After).Namespace })
	try(append([]int{i}, b.Targets...), func(s Step) bool {
		return reference.MayBreak(deployed(s.Before), deployed(s.After), new(reference.Exclusions))
	})
	try(append(slices.Clone(b.Targets), i), func(Step) bool { return true })
	return by
}
