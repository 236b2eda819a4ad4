// Package reference finds the places where one object names another, and keeps
// them right when that other is renamed or moved to another namespace. It also
// finds the references and selectors that a change has broken: see Break.
//
// The object that holds a Reference is its referrer, and the one that it names
// is its target. A Set is all the objects of a run, each a Member with the
// identities that it has had. A former identity is one that a mutation took
// away. An earlier one is one that kustomize took away before the function ran:
// kustomize updates references last, so they may still use it.
package reference

import (
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// AnyGroup is the Group of a reference that does not say its target's group.
const AnyGroup = "*"

// Reference is one place where an object names another.
type Reference struct {
	// Path is the keyed path to the name.
	Path              tree.Path
	Group, Kind, Name string
	// Namespace is the target's namespace, if the reference states it.
	Namespace string
	// Optional is set if the referrer works without the target, or its Key.
	Optional bool
	// Key is the entry of a ConfigMap or Secret that is used, or the listener of a Gateway, if only one is.
	Key string
	// Port is the name or number of the Service port that is used, or nil.
	Port any

	form         form
	namespaceKey string // the key beside the name that may hold the namespace
	config       bool   // a pod reads the target as variables or files
}

// form is the way that a reference states its target's namespace.
type form uint8

const (
	plain   form = iota // under namespaceKey, or else it is the referrer's
	slashed             // as namespace/name, or else it is the referrer's
	subject             // as an RBAC subject, which gains a namespace when it follows
	service             // as the Service that the API server calls, which does too
)

// Find returns an object's references, in a fixed order. A volume that lists
// items gives one for the volume and one for each key.
func Find(object tree.Map) []Reference {
	found := find(object)
	t, _ := kube.ForKind(tree.At[string](object, "apiVersion"), tree.At[string](object, "kind"))
	listKeys := tree.ListKeys{}
	for i := range found {
		found[i].Path, _ = listKeys.Keyed(found[i].Path, object, t)
	}
	return found
}
