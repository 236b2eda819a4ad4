package reference

import (
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// IsNamespace reports whether an object is a Namespace.
func IsNamespace(object tree.Map) bool { return isCore(object, "Namespace") }

// brokenNamespace returns a break if member i is a Namespace that was renamed, and
// others were left in the old one. One that was deleted may be made in some other way.
func (s *Set) brokenNamespace(i int) []Break {
	old := s.members[i].Before.Name
	if !IsNamespace(s.members[i].Value) || s.holding("", key{"Namespace", clusterScope, old}, present) != nil {
		return nil
	}
	for left, m := range s.members {
		if m.Value == nil || m.ClusterScoped || s.now()[left].Namespace != old {
			continue
		}
		path := tree.Path{"metadata", "name"}
		fault := report.Faultf("this is renamed, but %v is still in the namespace %q, which nothing here makes any more; move the objects too, or exclude the Namespace",
			identityOf(m.Value).String(), old)
		return []Break{{fault.Under(path...), path, []int{left}, func(tree.Map) bool { return true }}}
	}
	return nil
}
