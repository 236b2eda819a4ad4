package derive

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// role is what kind of writer a field manager is.
type role int

const (
	// controller is any program but kubectl.
	controller role = iota
	// applier is kubectl as it applies or creates a whole object. It also owns the defaults.
	applier
	// person is kubectl as it edits an object, or a manager that the user names.
	person
)

var appliers = []string{"kubectl-client-side-apply", "kubectl-last-applied", "kubectl-create", "before-first-apply"}

func roleOf(entry any, managers []string) role {
	name := tree.At[string](entry, "manager")
	switch {
	case slices.Contains(managers, name):
		return person
	case slices.Contains(appliers, name), name == "kubectl" && tree.Get(entry, "operation") == "Apply":
		return applier
	case name == "kubectl", strings.HasPrefix(name, "kubectl-"): // kubectl scale is plain kubectl
		return person
	}
	return controller
}

// claim is what one manager owns of a value, in the FieldsV1 format.
// With no fields, it owns the value whole.
type claim struct {
	role   role
	fields tree.Map
}

// owners are the claims on one value of a live object.
type owners []claim

func ownersOf(object tree.Map, managers []string) (all owners) {
	for _, entry := range tree.At[[]any](object, "metadata", "managedFields") {
		fields := tree.At[tree.Map](entry, "fieldsV1")
		if len(fields) > 0 && tree.Get(entry, "subresource") != "status" {
			all = append(all, claim{roleOf(entry, managers), fields})
		}
	}
	return all
}

// has reports whether a manager of a role owns the value or a part of it.
func (o owners) has(r role) bool {
	return slices.ContainsFunc(o, func(c claim) bool { return c.role == r })
}

// added reports whether a manager of a role put the value itself there, and not only a part.
func (o owners) added(r role) bool {
	return slices.ContainsFunc(o, func(c claim) bool { return c.role == r && (len(c.fields) == 0 || c.fields["."] != nil) })
}

func (o owners) isControlled() bool { return o.has(controller) && !o.has(person) }

// isAtomic reports whether the value is owned only as a whole.
func (o owners) isAtomic() bool {
	return !slices.ContainsFunc(o, func(c claim) bool { return len(c.fields) > 0 })
}

func (o owners) field(name string) (inner owners) {
	if o.isAtomic() {
		return o
	}
	for _, c := range o {
		if fields, ok := c.fields["f:"+name].(tree.Map); ok {
			inner = append(inner, claim{c.role, fields})
		}
	}
	return inner
}

func (o owners) element(v any) (inner owners) {
	if o.isAtomic() {
		return o
	}
	for _, c := range o {
		for key := range c.fields {
			if namesElement(key, v) {
				inner = append(inner, claim{c.role, tree.At[tree.Map](c.fields, key)})
			}
		}
	}
	return inner
}

// namesElement reports whether a key such as k:{"name":"app"} or v:"text" stands for an element.
func namesElement(key string, element any) bool {
	form, text, _ := strings.Cut(key, ":")
	var named any
	if json.Unmarshal([]byte(text), &named) != nil {
		return false
	}
	fields, isMap := named.(map[string]any)
	if form != "k" || !isMap {
		return form == "v" && tree.JSON(named) == tree.JSON(element)
	}
	for name, want := range fields {
		got := tree.Get(element, name)
		if got != nil && tree.JSON(got) != tree.JSON(want) {
			return false
		}
	}
	return true
}

// madeByHand reports whether kubectl or a named manager owns more of an object
// than any controller does. The server does not record who created it.
func (o owners) madeByHand() bool {
	byHand, byController := 0, 0
	for _, c := range o {
		size := len(tree.JSON(tree.Without(tree.Without(c.fields, "f:status"), "f:metadata")))
		if c.role == controller {
			byController = max(byController, size)
		} else {
			byHand += size
		}
	}
	return byHand > byController
}
