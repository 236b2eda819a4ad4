package reference

import (
	"cmp"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Follow returns member i with its references following the members that a
// mutation renamed or moved, and those members. If nothing changes it returns
// the member's own value.
func (s *Set) Follow(i int) (value tree.Map, moved []int) {
	e := editor{value: s.members[i].Value}
	references := find(e.value)
	if len(references) == 0 {
		return e.value, nil
	}
	from := s.referrer(i)
	for _, r := range references {
		to, ok := s.destination(from, r)
		if ok && (to.name != r.Name || to.namespace != r.Namespace) {
			e.point(r, to)
			moved = append(moved, to.member)
		}
	}
	slices.Sort(moved)
	return e.value, slices.Compact(moved)
}

// destination is what a reference should say, and the member that it follows.
type destination struct {
	namespace, name string
	member          int
}

// destination returns where a reference should point, unless it is to be left alone.
func (s *Set) destination(from referrer, r Reference) (destination, bool) {
	targets := s.targets(from, r, true)
	if len(targets) == 0 {
		return s.defaultAccount(from, r)
	}
	var agreed destination
	for n, target := range targets {
		to, ok := s.toward(from, r, target)
		if !ok || n > 0 && (to.name != agreed.name || to.namespace != agreed.namespace) {
			return destination{}, false
		}
		agreed = to
	}
	return agreed, true
}

// toward returns what a reference must say to name one target, if it can and should.
func (s *Set) toward(from referrer, r Reference, target int) (destination, bool) {
	m, now := s.members[target], s.now()[target]
	to := destination{r.Namespace, now.Name, target}
	renamed := now.Name != m.Before.Name || m.hadInterimName(r.Name)
	moved := now.Namespace != m.Before.Namespace || m.hadInterimNamespace(r.Namespace)
	switch {
	case m.ClusterScoped:
		return to, renamed
	case !renamed && !moved:
		return to, false
	case r.Namespace == "" && s.isReplaced(target, key{r.Kind, from.namespace(), r.Name}):
		return to, false
	case r.Namespace != "" || r.form == subject || r.form == service:
		to.namespace = cmp.Or(now.Namespace, r.Namespace)
		return to, true
	}
	// The reference cannot say a namespace, so the target must still be within its reach.
	together := orDefault(now.Namespace) == orDefault(from.namespace())
	return to, renamed && (together || from.clusterScoped || now.Namespace == "" && !moved)
}

func (m Member) hadInterimName(name string) bool {
	return name != m.Before.Name && slices.ContainsFunc(m.Past, func(past report.Ref) bool { return past.Name == name })
}

func (m Member) hadInterimNamespace(namespace string) bool {
	return namespace != m.Before.Namespace &&
		slices.ContainsFunc(m.Past, func(past report.Ref) bool { return past.Namespace == namespace })
}

// isReplaced reports whether a member had an identity that another has now.
func (s *Set) isReplaced(member int, k key) bool {
	group := s.now()[member].APIVersion
	holders := s.holding(group, k, present)
	together := func(i int) bool {
		return i == member || s.members[i].RenamedBy != 0 && s.members[i].RenamedBy == s.members[member].RenamedBy
	}
	return holders != nil && !slices.ContainsFunc(holders, together) && slices.Contains(s.holding(group, k, former), member)
}

func orDefault(namespace string) string { return cmp.Or(namespace, "default") }

// defaultAccount follows a subject that names the ServiceAccount "default".
// Every namespace has that account, so it is seldom among the objects. It moves
// when all the objects of its namespace do.
func (s *Set) defaultAccount(from referrer, r Reference) (destination, bool) {
	if r.form != subject || r.Name != "default" {
		return destination{}, false
	}
	witness, ok := s.moves()[orDefault(cmp.Or(r.Namespace, from.namespaces[0]))]
	if !ok {
		return destination{}, false
	}
	return destination{s.now()[witness].Namespace, r.Name, witness}, true
}

// indexMoves gives, for each namespace whose members all moved to one other, the first of them.
func (s *Set) indexMoves() map[string]int {
	moves, stays := map[string]int{}, map[string]bool{}
	for i, m := range s.members {
		if m.Value == nil || m.ClusterScoped {
			continue
		}
		old, now := orDefault(m.Before.Namespace), s.now()[i].Namespace
		first, seen := moves[old]
		if !seen {
			moves[old], first = i, i
		}
		if now == "" || now == m.Before.Namespace || now != s.now()[first].Namespace {
			stays[old] = true
		}
	}
	for namespace := range stays {
		delete(moves, namespace)
	}
	return moves
}

// editor writes into a value. It copies each map and list on the way, once.
type editor struct {
	value  tree.Map
	copied map[string]bool // by path
}

func (e *editor) point(r Reference, to destination) {
	name := to.name
	if r.form == slashed && to.namespace != "" {
		name = to.namespace + "/" + name
	}
	e.set(r.Path, name)
	if r.form != slashed && to.namespace != r.Namespace {
		e.set(r.Path.Parent().Child(r.namespaceKey), to.namespace)
	}
}

func (e *editor) set(path tree.Path, text string) {
	if e.copied == nil {
		e.copied = map[string]bool{}
	}
	e.value = e.write(e.value, "", path, text).(tree.Map)
}

// write returns v, which is at a place, with text at a path within it.
func (e *editor) write(v any, place string, path tree.Path, text string) any {
	if len(path) == 0 {
		return text
	}
	shared, next := !e.copied[place], place+"\x00"+path[0]
	e.copied[place] = true
	if list, ok := v.([]any); ok {
		if shared {
			list = slices.Clone(list)
		}
		i, _ := tree.Index(path[0])
		list[i] = e.write(list[i], next, path[1:], text)
		return list
	}
	m, _ := v.(tree.Map)
	if shared {
		m = tree.Clone(m)
	}
	m[path[0]] = e.write(m[path[0]], next, path[1:], text)
	return m
}
