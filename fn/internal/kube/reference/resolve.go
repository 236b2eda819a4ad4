package reference

import (
	"slices"
	"strings"
)

// referrer is what decides where an object's references point.
type referrer struct {
	namespaces    []string // those that it has had, oldest first
	clusterScoped bool
	affixes       [2]string
}

func (r referrer) namespace() string { return r.namespaces[len(r.namespaces)-1] }

func (s *Set) referrer(i int) referrer {
	m := s.members[i]
	namespaces := []string{m.Before.Namespace}
	for _, past := range m.Past {
		namespaces = append(namespaces, past.Namespace)
	}
	return referrer{slices.Compact(append(namespaces, s.now()[i].Namespace)), m.ClusterScoped, m.affixes()}
}

// affixes returns the prefix and suffix that kustomize has given a member's name.
func (m Member) affixes() [2]string {
	if len(m.EarlierNames) == 0 {
		return [2]string{}
	}
	prefix, suffix, _ := strings.Cut(m.Before.Name, m.EarlierNames[0])
	return [2]string{prefix, suffix}
}

// Resolve returns the member that a reference of member from names, by its
// present name or an earlier one. Of several, it returns the first.
func (s *Set) Resolve(from int, r Reference) (to int, found bool) {
	targets := s.targets(s.referrer(from), r, false)
	if len(targets) == 0 {
		return 0, false
	}
	return targets[0], true
}

// targets returns the members that a reference may mean. With history, those
// that had the name before a mutation count too.
func (s *Set) targets(from referrer, r Reference, history bool) []int {
	eras := []era{present, earlierName}
	if history {
		eras = []era{present, former, earlierName}
	} else {
		from.namespaces = from.namespaces[len(from.namespaces)-1:]
	}
	found := s.candidates(from, r, eras)
	if history && len(found) == 1 && s.members[found[0]].RenamedBy != 0 {
		// One mutation took the name from one object and gave it to another, as a prefix does with web and eu-web.
		together := func(i int) bool { return s.members[i].RenamedBy == s.members[found[0]].RenamedBy }
		first := keep(s.candidates(from, r, []era{original}), together)
		if len(first) == 1 {
			return first
		}
	}
	found = prefer(found, func(i int) bool { return s.now()[i].Name == r.Name })
	found = prefer(found, func(i int) bool { return s.members[i].Before.Name == r.Name })
	if r.Namespace != "" && !from.clusterScoped {
		found = prefer(found, func(i int) bool { return s.members[i].Before.Namespace == from.namespaces[0] })
	}
	// Overlays of one base share earlier names, and differ in their prefixes.
	return prefer(found, func(i int) bool { return s.members[i].affixes() == from.affixes })
}

func (s *Set) candidates(from referrer, r Reference, eras []era) []int {
	in := func(namespace string) []int { return s.holding(r.Group, key{r.Kind, namespace, r.Name}, eras...) }
	if found := in(clusterScope); found != nil {
		return found
	}
	namespaces := from.namespaces
	switch {
	case r.Namespace != "":
		namespaces, eras = []string{r.Namespace}, append(eras, earlierBoth)
	case from.clusterScoped:
		namespaces = []string{"", anyNamespace}
	}
	for _, namespace := range namespaces {
		if found := in(namespace); found != nil {
			return found
		}
	}
	// To kustomize, as to kubectl with no other setting, no namespace is "default".
	switch {
	case slices.Contains(namespaces, ""):
		return in("default")
	case slices.Contains(namespaces, "default"), s.mayHaveHadNoNamespace(r):
		return in("")
	}
	return nil
}

// mayHaveHadNoNamespace reports whether a reference that found nothing in its
// namespace may mean an object that was written without one.
func (s *Set) mayHaveHadNoNamespace(r Reference) bool {
	switch {
	case r.Namespace == "":
		// A kind such as ClusterIssuer is cluster-scoped, though its CRD may not be here to say so.
		return strings.HasPrefix(r.Kind, "Cluster") && r.Kind != "Cluster"
	case r.form == subject:
		return len(s.subjectNamespaces()[r.Name]) == 1
	}
	return r.form == service
}

// indexSubjectNamespaces gives, for the name of each ServiceAccount, up to two of
// the namespaces in which subjects look for it in vain. A chart writes its own
// namespace in a subject and often none in the account. If there are two, one of
// them is another's account.
func (s *Set) indexSubjectNamespaces() map[string][]string {
	index := map[string][]string{}
	for _, i := range slices.Concat(s.kinds()["RoleBinding"], s.kinds()["ClusterRoleBinding"]) {
		for _, r := range find(s.members[i].Value) {
			seen := index[r.Name]
			if r.form != subject || r.Namespace == "" || len(seen) == 2 || slices.Contains(seen, r.Namespace) {
				continue
			}
			holders := s.holding("", key{r.Kind, r.Namespace, r.Name}, original|earlier)
			if holders == nil {
				index[r.Name] = append(seen, r.Namespace)
			}
		}
	}
	return index
}
