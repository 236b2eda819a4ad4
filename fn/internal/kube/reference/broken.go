package reference

import (
	"slices"
	"strconv"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Break is a link that no longer holds. A link is a reference, with its key or
// port, a selector, or a named port of what a selector chooses.
type Break struct {
	// Fault has the keyed path in the referrer. It may quote any of the Targets.
	Fault *report.Fault
	// Written is the part of the referrer that states the link.
	Written tree.Path
	// Targets are the members that the link found or finds, and Suits reports
	// whether a version of one, which may be nil, has what the link needs.
	Targets []int
	Suits   func(tree.Map) bool
}

// Broken returns the links of member i that are broken in s and were not in the
// input. The two sets have the same members in the same order.
func (s *Set) Broken(input *Set, i int) []Break {
	return slices.Concat(s.brokenReferences(input, i), s.brokenSelector(input, i), s.brokenPeers(input, i), s.brokenNamespace(i))
}

// wish is what a reference asks for, wherever it is written. part is a key, a port or a listener.
type wish struct{ kind, namespace, name, part string }

func (r Reference) wish() wish {
	w := wish{r.Kind, r.Namespace, r.Name, r.Key}
	if r.Port != nil {
		w.part = tree.Text(r.Port)
	} else if r.form == service {
		w.part = "443"
	}
	return w
}

func (w wish) whole() wish { return wish{w.kind, w.namespace, w.name, ""} }

// isMetBy reports whether a target has the part.
func (w wish) isMetBy(target tree.Map) bool {
	switch {
	case w.part == "" || tree.HoldsVariable(w.part):
		return true
	case w.kind == "Service":
		return target != nil && (!isCore(target, "Service") || hasPort(target, w.part))
	case w.kind == "Gateway":
		return mayHold(listenersOf(target), w.part)
	}
	return hasKey(target, w.part)
}

// required drops the references that need no target, or whose target cannot be known.
func required(references []Reference) []Reference {
	return slices.DeleteFunc(references, func(r Reference) bool {
		isOwner := len(r.Path) > 1 && r.Path[1] == "ownerReferences"
		return r.Optional || isOwner || tree.HoldsVariable(r.Name) || tree.HoldsVariable(r.Namespace)
	})
}

// history is what the references of one member found in the input.
type history struct {
	byName      map[wish]int         // the target of each whole wish
	byPath      map[string]Reference // those that found their target
	unmet       map[wish]bool        // wishes that were in vain
	unmetAtPath map[[2]string]bool   // and their paths and parts
}

func (s *Set) historyOf(i int) history {
	h := history{map[wish]int{}, map[string]Reference{}, map[wish]bool{}, map[[2]string]bool{}}
	for _, r := range Find(s.members[i].Value) {
		w := r.wish()
		to, found := s.Resolve(i, r)
		if found {
			h.byName[w.whole()], h.byPath[r.Path.String()] = to, r
		}
		if !r.Optional && (!found || !w.isMetBy(s.members[to].Value)) {
			h.unmet[w], h.unmetAtPath[[2]string{r.Path.String(), w.part}] = true, true
		}
	}
	return h
}

func (s *Set) brokenReferences(input *Set, i int) (breaks []Break) {
	holds := func(r Reference) bool {
		to, found := s.Resolve(i, r)
		return found && r.wish().isMetBy(s.members[to].Value) || s.isProvided(i, r)
	}
	if len(slices.DeleteFunc(required(find(s.members[i].Value)), holds)) == 0 {
		return nil
	}
	h, lost := input.historyOf(i), map[string]bool{}
	for _, r := range slices.DeleteFunc(required(Find(s.members[i].Value)), holds) {
		w, path := r.wish(), r.Path.String()
		to, found := s.Resolve(i, r)
		was, hadTarget := h.byName[w.whole()]
		old, hadPath := h.byPath[path]
		maker, wasMade := input.maker(i, r)
		switch {
		case found && !h.unmet[w] && !h.unmetAtPath[[2]string{path, w.part}]:
			breaks = append(breaks, s.lostPart(r, to))
		case found || lost[path]: // the items of a volume share its path
		case hadTarget && s.mayJoin(was, r):
		case hadTarget:
			breaks, lost[path] = append(breaks, s.lostTarget(i, r, was)), true
		case wasMade && s.members[maker].Value != nil && changesMadeSecret(input.members[maker].Value, s.members[maker].Value):
			breaks, lost[path] = append(breaks, s.lostMadeSecret(r, maker)), true
		case hadPath && old.Name == r.Name && schema.Nearly(r.Kind, old.Kind):
			fault := report.Faultf("no %v is named %q%v", r.Kind, r.Name, schema.Suggest(r.Kind, []string{old.Kind}))
			breaks, lost[path] = append(breaks, Break{Fault: fault.Under(r.Path...), Written: r.Path.Parent()}), true
		case hadPath && !h.unmet[w] && old.Kind == r.Kind && schema.Nearly(r.Name, old.Name):
			fault := report.Faultf("no %v is named %q%v", r.Kind, r.Name, schema.Suggest(r.Name, []string{old.Name}))
			breaks, lost[path] = append(breaks, Break{Fault: fault.Under(r.Path...), Written: r.Path}), true
		}
	}
	return breaks
}

// mayJoin reports whether a reference's target has kept its name and never had a
// namespace, so that it may be deployed to the one that its referrer was given.
func (s *Set) mayJoin(target int, r Reference) bool {
	m := s.members[target]
	return m.Before.Namespace == "" && s.now()[target] == m.Before.Identity() && r.wish().isMetBy(m.Value)
}

func (s *Set) lostPart(r Reference, to int) Break {
	w, target := r.wish(), s.members[to].Value
	part, has := report.Words("key"), keysOf(target)
	switch r.Kind {
	case "Service":
		part, has = "port", portsOf(target)
	case "Gateway":
		part, has = "listener", listenersOf(target)
	}
	fault := report.Faultf("%v has no %v %q; it has [%v]%v", identityOf(target).String(), part, w.part, report.List(has), suggest(w.part, has))
	return Break{fault.Under(r.Path...), r.Path.Parent(), []int{to}, w.isMetBy}
}

func suggest(name string, names []string) string {
	if _, err := strconv.Atoi(name); err == nil {
		return ""
	}
	return schema.Suggest(name, names[:min(len(names), 1000)])
}

func (s *Set) lostMadeSecret(r Reference, maker int) Break {
	m := s.members[maker]
	fault := report.Faultf("this names the Secret of %v, which is now called %q", m.Before.String(), secretMadeBy(m.Value))
	return Break{fault.Under(r.Path...), r.Path, []int{maker}, func(v tree.Map) bool { return secretMadeBy(v) == r.Name }}
}

func (s *Set) lostTarget(from int, r Reference, was int) Break {
	old, now := s.members[was].Before, identityOf(s.members[was].Value)
	b := Break{Written: r.Path, Targets: []int{was}}
	switch {
	case s.members[was].Value == nil:
		b.Fault = report.Faultf("this names %v, which is no longer deployed", old.String())
		b.Suits = func(v tree.Map) bool { return v != nil }
	case orDefault(now.Namespace) != orDefault(s.now()[from].Namespace) && r.Namespace == "" && !s.members[was].ClusterScoped:
		b.Fault = report.Faultf("this object is in namespace %q, from which it cannot use %v", orDefault(s.now()[from].Namespace), now.String())
		b.Suits = func(v tree.Map) bool { return identityOf(v).Namespace == old.Namespace }
	default:
		b.Fault = report.Faultf("this names %v, which is now %v", old.String(), now.String())
		b.Suits = func(v tree.Map) bool { return identityOf(v).Identity() == old.Identity() }
	}
	b.Fault = b.Fault.Under(r.Path...)
	return b
}
