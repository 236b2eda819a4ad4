// Package crd validates a custom resource against the schema of its
// CustomResourceDefinition, as the API server does.
//
// A node is one level of the schema, read as it stands in the CRD. Its keywords
// (enum, pattern and so on) limit the value at that level, and its rules are the
// CEL expressions under x-kubernetes-validations. A branch is a node under allOf,
// anyOf, oneOf or not.
package crd

import (
	"slices"
	"strconv"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Schema is the schema of one version of a CRD. It is safe for concurrent use.
type Schema struct{ root tree.Map }

// New wraps a version's openAPIV3Schema. It does no work yet.
func New(openAPIV3Schema tree.Map) *Schema { return &Schema{openAPIV3Schema} }

// Violation is one reason for the API server to reject an object.
type Violation struct {
	*report.Fault
	// Rule tells the violations at one path apart. It holds no value of the object.
	Rule string
}

// Check returns the violations of object. It does not enter the parts that are
// tree.Same as their counterparts in known, which may be nil. It leaves out the
// status, and all of the metadata but the schema's own limits on the name.
func (s *Schema) Check(object, known tree.Map) []Violation {
	if len(s.root) == 0 || tree.Same(object, known) {
		return nil
	}
	var w walker
	w.value(s.root, tree.Without(object, "status"), known)
	return w.found
}

// absent is the counterpart of a value that has none. A nil would be the same as a null.
type absent struct{}

// walker goes down a value and its schema together.
type walker struct {
	path  tree.Path
	found []Violation
	// inBranch is set under allOf and its like, which say nothing of the fields they do not name.
	inBranch bool
	// skipRules is set when only the keywords matter.
	skipRules bool
}

// fail records a violation at the current path.
func (w *walker) fail(rule, format string, args ...any) {
	w.add(rule, report.Faultf(format, args...).WithID(report.Invalid))
}

// add records a fault whose path starts at the current one.
func (w *walker) add(rule string, fault *report.Fault) {
	fault.Path = slices.Concat(w.path, fault.Path)
	w.found = append(w.found, Violation{fault, rule})
}

// enter checks a field or an element, unless it is known.
func (w *walker) enter(token string, node tree.Map, v, known any) {
	if tree.Same(v, known) {
		return
	}
	w.path = append(w.path, token)
	w.value(node, v, known)
	w.path = w.path[:len(w.path)-1]
}

func (w *walker) value(node tree.Map, v, known any) {
	if len(node) == 0 || tree.IsVariable(v) || v == nil && node["nullable"] == true {
		return
	}
	if !w.checkType(node, v) {
		return
	}
	switch v := v.(type) {
	case tree.Map:
		w.object(node, v, known)
	case []any:
		w.list(node, v, known)
	case string:
		w.text(node, v)
	case int64, uint64, float64:
		w.number(node, v)
	}
	w.enum(node, v)
	w.branches(node, v)
	w.rules(node, v)
}

func (w *walker) object(node, object tree.Map, known any) {
	object = withDefaults(node, object)
	knownFields, _ := known.(tree.Map)
	isRoot := len(w.path) == 0
	isResource := isRoot || node["x-kubernetes-embedded-resource"] == true

	required := texts(node["required"])
	if isResource && !isRoot {
		required = append(required, "apiVersion", "kind")
		slices.Sort(required)
	}
	for _, name := range slices.Compact(required) {
		_, present := object[name]
		if !present && (!isRoot || name != "status") {
			fault := report.Faultf("the CRD requires this field%s", expectation(fieldNode(node, name)))
			w.add("required", fault.Under(name).WithID(report.Invalid))
		}
	}
	w.count(node, "minProperties", "maxProperties", len(object), "field")

	for _, name := range tree.Keys(object) {
		counterpart, present := knownFields[name]
		if !present {
			counterpart = absent{}
		}
		child := fieldNode(node, name)
		switch {
		case isResource && name == "metadata":
			w.enter(name, metadataNode(child), object[name], counterpart)
		case child != nil:
			w.enter(name, child, object[name], counterpart)
		case isResource && (name == "apiVersion" || name == "kind"), w.inBranch, takesAnyField(node):
		case !tree.Same(object[name], counterpart):
			w.unknownField(node, name)
		}
	}
}

func (w *walker) unknownField(node tree.Map, name string) {
	names := tree.Keys(tree.At[tree.Map](node, "properties"))
	hint := schema.Suggest(name, names)
	if hint == "" && len(names) > 0 {
		hint = "; it has " + report.List(names)
	}
	w.add("unknown-field", report.Faultf("the CRD has no such field%s", hint).Under(name).WithID(report.UnknownField))
}

func (w *walker) list(node tree.Map, list []any, known any) {
	items := tree.At[tree.Map](node, "items")
	if node[preserveUnknown] == true && items != nil {
		items = tree.With(items, true, preserveUnknown)
	}
	knownList, _ := known.([]any)
	for i, element := range list {
		w.enter(strconv.Itoa(i), items, orDefault(items, element), counterpartIn(knownList, i, element))
	}
	w.count(node, "minItems", "maxItems", len(list), "item")
	w.duplicates(node, list)
}

// counterpartIn returns the element itself if the known list has it, or else what is at its index.
func counterpartIn(known []any, i int, element any) any {
	var atIndex any = absent{}
	if i < len(known) {
		atIndex = known[i]
	}
	if tree.Same(atIndex, element) || slices.ContainsFunc(known, func(k any) bool { return tree.Same(k, element) }) {
		return element
	}
	return atIndex
}
