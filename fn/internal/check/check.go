// Package check finds what the API server would reject in an object, or what
// could not work, with no cluster.
//
// A finding is one broken rule at one place. Only findings that an object did not
// have before count, and two are the same if their rule and keyed path are.
//
// The types, enums and required fields of the built-in kinds come from package
// kube. Their other rules are in the table of this package, which has a file for
// each family of kinds. Package crd checks a custom resource against its CRD.
package check

import (
	"slices"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/check/crd"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Finding is a fault with a keyed path.
type Finding struct {
	*report.Fault
	// Key is what two findings share if they are the same.
	Key string
	// Misplaced says that the place itself should not be there, whatever it holds.
	Misplaced bool
	// Relational says that a change at another place may be the cause.
	Relational bool

	rule string
}

// Checker checks the objects of one run. It is safe for concurrent use.
type Checker struct {
	// Definitions gives the versions of a custom kind that CRDs define.
	Definitions func(report.Ref) []*kube.Definition

	schemas sync.Map // of *crd.Schema, by *kube.Definition
}

// Changes returns the findings of an object that it did not have before. before is nil for a new object.
func (c *Checker) Changes(before, after tree.Map) []Finding {
	if tree.Get(before, "kind") != after["kind"] || tree.Get(before, "apiVersion") != after["apiVersion"] {
		return without(c.findings(after, nil), c.findings(before, nil))
	}
	found := c.findings(after, before)
	if len(found) == 0 {
		return nil
	}
	return without(found, c.findings(before, nil))
}

func without(found, old []Finding) []Finding {
	had := map[string]int{}
	for _, f := range old {
		had[f.Key]++
	}
	return slices.DeleteFunc(found, func(f Finding) bool {
		had[f.Key]--
		return had[f.Key] >= 0
	})
}

// findings checks an object, but for the parts that it shares with a known one.
func (c *Checker) findings(object, known tree.Map) []Finding {
	if object == nil {
		return nil
	}
	ref := manifest.RefOf(object)
	t, builtin := kube.ForKind(ref.APIVersion, ref.Kind)
	w := newWalk(ref)
	defer w.release()
	root := w.keep(node{walk: w, value: object})
	var definitions []*kube.Definition
	if krm.IsLocalConfig(object) {
		w.depth = typesOnly // no cluster will see it
	} else if !builtin {
		definitions = c.Definitions(ref)
	}
	if known == nil && w.depth == allRules {
		checkVersion(root, builtin, definitions)
	}
	schema := c.schemaOf(definitions, ref)
	w.hasSchema = schema != nil
	w.fields(root, known, t)
	if schema != nil {
		for _, v := range schema.Check(object, known) {
			w.found = slices.DeleteFunc(w.found, func(f Finding) bool { return f.ID == report.Broken && slices.Equal(f.Path, v.Path) })
			if !slices.ContainsFunc(w.found, func(f Finding) bool { return slices.Equal(f.Path, v.Path) }) {
				w.found = append(w.found, Finding{Fault: v.Fault, rule: v.Rule, Relational: true})
			}
		}
	}
	addKeys(w.found, object, t)
	return w.found
}

func (c *Checker) schemaOf(definitions []*kube.Definition, ref report.Ref) *crd.Schema {
	for _, d := range definitions {
		if d.APIVersion == ref.APIVersion && d.Schema() != nil {
			schema, _ := c.schemas.LoadOrStore(d, crd.New(d.Schema()))
			return schema.(*crd.Schema)
		}
	}
	return nil
}

// addKeys turns the indexes in the findings' paths into selectors, and gives each its Key.
// An index that remains is no part of that, since it changes when an element is inserted.
func addKeys(found []Finding, object tree.Map, t *kube.Type) {
	listKeys := tree.ListKeys{}
	for i := range found {
		f := &found[i]
		path, indexes := listKeys.Keyed(f.Path, object, t)
		pattern := slices.Clone(path)
		for _, n := range indexes {
			pattern[n] = "*"
		}
		f.Fault, f.Key = f.Cause().Under(path...), f.rule+"\x00"+pattern.String()
	}
}
