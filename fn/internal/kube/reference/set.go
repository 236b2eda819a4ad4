package reference

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Member is one object of a Set.
type Member struct {
	// Before is its identity as it came in or was created.
	Before report.Ref
	// Past are the identities that it had between mutations.
	Past []report.Ref
	// RenamedBy numbers the last mutation that changed its identity, and is 0 if none did.
	RenamedBy int
	// Value is the object now, or nil if it was deleted.
	Value tree.Map
	// EarlierNames and EarlierNamespaces are kustomize's previousNames and
	// previousNamespaces: parallel lists, in which no namespace reads "default".
	EarlierNames, EarlierNamespaces []string
	// ClusterScoped is set if its kind has no namespace.
	ClusterScoped bool
}

// Set is the objects of a run. It never changes, and is safe for concurrent use.
// Its methods take and return indexes of members, and never return a deleted one.
type Set struct {
	members []Member

	now               func() []report.Ref // each member's Identity
	holders           func() map[key][]holder
	holdersAnywhere   func() map[key][]holder // under anyNamespace, which few runs ask for
	kinds             func() map[string][]int
	moves             func() map[string]int
	subjectNamespaces func() map[string][]string
	madeSecrets       func() map[key]int
	labels            func() map[labelKey][]*labelled
}

// NewSet returns the set of some members, which must not change afterwards.
func NewSet(members []Member) *Set {
	s := &Set{members: members}
	s.now = sync.OnceValue(s.identities)
	s.holders = sync.OnceValue(func() map[key][]holder { return s.indexHolders(false) })
	s.holdersAnywhere = sync.OnceValue(func() map[key][]holder { return s.indexHolders(true) })
	s.kinds = sync.OnceValue(s.indexKinds)
	s.moves = sync.OnceValue(s.indexMoves)
	s.subjectNamespaces = sync.OnceValue(s.indexSubjectNamespaces)
	s.madeSecrets = sync.OnceValue(s.indexMadeSecrets)
	s.labels = sync.OnceValue(s.indexLabels)
	return s
}

// key is what a name is indexed under. Its namespace may also be one of these two.
type key struct{ kind, namespace, name string }

const (
	anyNamespace = "*"
	clusterScope = "/"
)

// holder is a member that has, or had, a name in a namespace.
type holder struct {
	member int
	era    era
}

// era says when a member had an identity. The values can be combined.
type era uint8

const (
	present     era = 1 << iota
	original        // before the first mutation
	interim         // between mutations
	earlierName     // kustomize changed the name
	earlierBoth     // kustomize changed the namespace, and perhaps the name

	former  = original | interim
	earlier = earlierName | earlierBoth
)

func (s *Set) identities() []report.Ref {
	now := make([]report.Ref, len(s.members))
	for i, m := range s.members {
		now[i] = identityOf(m.Value).Identity()
	}
	return now
}

func (s *Set) indexHolders(anywhere bool) map[key][]holder {
	index := make(map[key][]holder, 2*len(s.members))
	for i, m := range s.members {
		if m.Value == nil {
			continue
		}
		now := s.now()[i]
		add := func(namespace, name string, e era) {
			k := key{now.Kind, namespace, name}
			if anywhere {
				k.namespace = anyNamespace
			} else if m.ClusterScoped {
				k.namespace = clusterScope
			}
			list := index[k]
			if len(list) > 0 && list[len(list)-1].member == i {
				list[len(list)-1].era |= e
			} else {
				index[k] = append(list, holder{i, e})
			}
		}
		add(now.Namespace, now.Name, present)
		add(m.Before.Namespace, m.Before.Name, original)
		for _, past := range m.Past {
			add(past.Namespace, past.Name, interim)
		}
		for n, name := range m.EarlierNames {
			add(now.Namespace, name, earlierName)
			add(m.Before.Namespace, name, earlierName)
			if n < len(m.EarlierNamespaces) {
				add(m.EarlierNamespaces[n], name, earlierBoth)
			}
		}
	}
	return index
}

func (s *Set) indexKinds() map[string][]int {
	index := map[string][]int{}
	for i, now := range s.now() {
		if s.members[i].Value != nil {
			index[now.Kind] = append(index[now.Kind], i)
		}
	}
	return index
}

// holding returns the members of a group that held a key in the first of the eras that has any.
func (s *Set) holding(group string, k key, eras ...era) []int {
	index := s.holders
	if k.namespace == anyNamespace {
		index = s.holdersAnywhere
	}
	holders := index()[k]
	for _, e := range eras {
		var found []int
		for _, h := range holders {
			if h.era&e != 0 && s.inGroup(h.member, group) {
				found = append(found, h.member)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

func (s *Set) inGroup(i int, group string) bool {
	return group == AnyGroup || s.now()[i].APIVersion == group
}

// splitKind reads "Kind" or "Kind.group".
func splitKind(text string) (group, kind string) {
	kind, group, hasGroup := strings.Cut(text, ".")
	if !hasGroup {
		return AnyGroup, kind
	}
	return groupNamed(group), kind
}

// OfKind returns the members of a kind, in order. The kind is written "Kind" or
// "Kind.group", where the core group is "core".
func (s *Set) OfKind(kind string) []int {
	group, kind := splitKind(kind)
	return keep(s.kinds()[kind], func(i int) bool { return s.inGroup(i, group) })
}

// Kinds returns the kinds of the members, in order.
func (s *Set) Kinds() []string { return tree.Keys(s.kinds()) }

// HasKind reports whether any member has a kind, whatever its group.
func (s *Set) HasKind(kind string) bool { return s.kinds()[kind] != nil }

// Lookup returns the members that a kind (as for OfKind), a namespace and a name
// may mean: those in the namespace, or else those with none. Given no namespace
// it returns those with none, or else all of that name. A present name outranks
// an earlier one.
func (s *Set) Lookup(kind, namespace, name string) []int {
	group, kind := splitKind(kind)
	places := []string{namespace, "", clusterScope}
	if namespace == "" {
		places = []string{"", clusterScope, anyNamespace}
	}
	for _, place := range places {
		found := s.holding(group, key{kind, place, name}, present, earlierName, earlierBoth)
		if found != nil {
			return found
		}
	}
	return nil
}

// ConfigOf returns the ConfigMaps and Secrets that the pods in an object, or in a part of it,
// read as variables or files, sorted by kind and name. It finds them by former names too.
func (s *Set) ConfigOf(object, part tree.Map) []int {
	if part["kind"] == nil {
		part = tree.Map{"spec": part}
	}
	ref := identityOf(object)
	group, _ := ref.GroupVersion()
	from := referrer{namespaces: []string{ref.Namespace}, clusterScoped: kube.IsClusterScoped(group, ref.Kind)}
	self := s.holding(group, key{ref.Kind, ref.Namespace, ref.Name}, present)
	if len(self) > 0 {
		from = s.referrer(self[0])
	}
	var used []int
	for _, r := range find(part) {
		if r.config {
			used = append(used, s.targets(from, r, true)...)
		}
	}
	now := s.now()
	slices.SortFunc(used, func(a, b int) int {
		return cmp.Or(cmp.Compare(now[a].Kind, now[b].Kind), cmp.Compare(now[a].Name, now[b].Name), cmp.Compare(a, b))
	})
	return slices.Compact(used)
}

// keep returns, in a new list, the members that pass a test.
func keep(members []int, test func(int) bool) []int {
	return slices.DeleteFunc(slices.Clone(members), func(i int) bool { return !test(i) })
}

// prefer returns the members that pass a test, or all of them if none does.
func prefer(members []int, test func(int) bool) []int {
	if len(members) < 2 || !slices.ContainsFunc(members, test) {
		return members
	}
	return keep(members, test)
}
