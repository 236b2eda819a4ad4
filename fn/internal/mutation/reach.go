package mutation

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// A reach is the paths outside which a step neither reads nor changes its object. It is
// nil if they are not known before the step runs. A rule that has one can run on an excerpt.

// reachOf returns the reach of a rule whose templates and conditions make some reads.
func reachOf(r *rule, reads expr.Reads) (reach []tree.Path) {
	reads = reads.Except("object", "apiVersion").Except("object", "kind").Except("object", "metadata", "name").Except("object", "metadata", "namespace")
	if r.at != "" || r.mayCopy || r.readsOthers || reads.Touches("object") {
		return nil
	}
	for _, step := range r.steps {
		if step.reach == nil {
			return nil
		}
		reach = append(reach, step.reach...)
	}
	return reach
}

// reachOfOperations ends each path where it may lead to several keys.
func reachOfOperations(operations []operation) (reach []tree.Path) {
	for _, op := range operations {
		if op.path != nil || op.Optional { // a path that is not there is compared with the keys that are
			return nil
		}
		end := slices.IndexFunc(op.Path, func(token string) bool { return strings.HasPrefix(token, "*") || strings.HasPrefix(token, "[") })
		if end < 0 {
			end = len(op.Path)
		}
		reach = append(reach, op.Path[:end])
	}
	return reach
}

// reachOfPatch returns the paths of a merge patch's values. A directive reaches all of the map that holds its own.
func reachOfPatch(patch any, at tree.Path) (reach []tree.Path) {
	m := tree.At[tree.Map](patch)
	if len(m) == 0 {
		return []tree.Path{at}
	}
	for key, v := range m {
		if strings.HasPrefix(key, "$") {
			return []tree.Path{at[:max(0, len(at)-1)]}
		}
		reach = append(reach, reachOfPatch(v, at.Child(key))...)
	}
	return reach
}
