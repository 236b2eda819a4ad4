package reference

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// This file finds the selectors that a change has left with nothing to choose.

func (s *Set) brokenSelector(input *Set, i int) (breaks []Break) {
	object, before := s.members[i].Value, input.members[i].Value
	sel, old := selectorOf(object), selectorOf(before)
	if sel == nil {
		return nil
	}
	suits := func(member int, port string) func(tree.Map) bool {
		return func(v tree.Map) bool {
			stays := slices.Contains([]string{s.members[member].Before.Namespace, s.now()[i].Namespace}, identityOf(v).Namespace)
			return stays && slices.ContainsFunc(labelledIn(v), func(l labelled) bool { return sel.matches(l) && l.serves(port) })
		}
	}
	found := func(port string) *labelled {
		if old == nil {
			return nil
		}
		return input.firstSelected(i, old, port)
	}
	first := s.firstSelected(i, sel, "")
	if first == nil {
		was := found("")
		if was == nil {
			return nil
		}
		return []Break{{s.selectsNothing(sel, was.member).Under(sel.path...), sel.path, []int{was.member}, suits(was.member, "")}}
	}
	for _, named := range namedPorts(object) {
		port := named.name
		if s.firstSelected(i, sel, port) != nil {
			continue
		}
		target, was := first.member, found(port)
		switch {
		case was != nil:
			target = was.member
		case slices.Contains(portNamesUsedBy(before), port):
			continue
		case !isCore(object, "Service") && schema.NearMiss(port, first.portNames()) == "":
			continue // it may be that of an injected sidecar, or of something outside the input
		}
		t, _ := kube.ForKind(tree.At[string](object, "apiVersion"), tree.At[string](object, "kind"))
		path, _ := tree.ListKeys{}.Keyed(named.path, object, t)
		fault := report.Faultf("no %v that this selects has a port named %q; %v has [%v]%v",
			report.Words(sel.kind), port, identityOf(s.members[first.member].Value).String(), report.List(first.portNames()), suggest(port, first.portNames()))
		breaks = append(breaks, Break{fault.Under(path...), path, []int{target, first.member}, suits(target, port)})
	}
	return breaks
}

// selectsNothing says what has become of the member that a selector chose.
func (s *Set) selectsNothing(sel *selector, was int) *report.Fault {
	const start = "this selects no %v any more; it selected %v, "
	m, kind := s.members[was], report.Words(sel.kind)
	has := labelledIn(m.Value)
	switch {
	case len(has) == 0:
		return report.Faultf(start+"which is no longer deployed", kind, m.Before.String())
	case slices.ContainsFunc(has, sel.matches) && sel.namespaces != nil:
		return report.Faultf(start+"which is now in a namespace that spec.namespaceSelector does not name", kind, m.Before.String())
	case slices.ContainsFunc(has, sel.matches):
		return report.Faultf(start+"which is now in another namespace than this object", kind, m.Before.String())
	}
	var labels []string
	for _, label := range tree.Keys(has[0].labels) {
		labels = append(labels, label+"="+tree.Text(has[0].labels[label]))
	}
	return report.Faultf(start+"whose %v labels are [%v]", kind, m.Before.String(), kind, report.List(labels))
}
