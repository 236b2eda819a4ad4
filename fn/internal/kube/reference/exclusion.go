package reference

import (
	"sync"
	"sync/atomic"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Exclusions watches for the one way in which a label that is only added can break
// a link: a selector excludes it, by NotIn or DoesNotExist. The objects may come in
// any order, and side by side.
type Exclusions struct {
	excluded, added sync.Map // of label keys
	met             atomic.Bool
}

// See notes the labels that an object's selector excludes.
func (x *Exclusions) See(object tree.Map) {
	kind, field := selectorField(object)
	if kind == "" {
		return
	}
	for _, e := range tree.At[[]any](object, "spec", field, "matchExpressions") {
		operator := tree.Get(e, "operator")
		if operator == "NotIn" || operator == "DoesNotExist" {
			x.note(tree.At[string](e, "key"), &x.excluded, &x.added)
		}
	}
}

// Met reports whether a label that MayBreak saw added is one that a selector excludes.
func (x *Exclusions) Met() bool { return x.met.Load() }

// noteAdded notes the labels that a change added.
func (x *Exclusions) noteAdded(before, after tree.Map) {
	for label := range after {
		if before[label] == nil {
			x.note(label, &x.added, &x.excluded)
		}
	}
}

func (x *Exclusions) note(label string, in, other *sync.Map) {
	if _, known := in.Load(label); known {
		return
	}
	in.Store(label, true)
	if _, inBoth := other.Load(label); inBoth {
		x.met.Store(true)
	}
}
