package crd

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// branches checks allOf, anyOf, oneOf and not.
func (w *walker) branches(node tree.Map, v any) {
	if node["allOf"] == nil && node["anyOf"] == nil && node["oneOf"] == nil && node["not"] == nil {
		return
	}
	v = withAllDefaults(node, v)
	for _, branch := range tree.At[[]any](node, "allOf") {
		w.found = append(w.found, w.try(branch, v)...)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		branches := tree.At[[]any](node, keyword)
		var failures []Violation
		for _, branch := range branches {
			found := w.try(branch, v)
			if len(found) > 0 {
				failures = append(failures, found[0])
			}
		}
		matches := len(branches) - len(failures)
		switch {
		case matches == 0 && len(branches) > 0:
			w.failAlternatives(keyword, failures)
		case matches > 1 && keyword == "oneOf" && !holdsVariable(v):
			w.fail(keyword, "must have exactly one of these forms, not %d: %s", matches, describeBranches(branches))
		}
	}
	if node["not"] != nil && len(w.try(node["not"], v)) == 0 && !holdsVariable(v) {
		w.fail("not", "must not have this form: %s", describeBranches([]any{node["not"]}))
	}
}

// try returns the violations of one branch, and does not record them.
func (w *walker) try(branch, v any) []Violation {
	node, _ := branch.(tree.Map)
	trial := walker{path: slices.Clone(w.path), inBranch: true}
	trial.value(node, v, absent{})
	return trial.found
}

// failAlternatives records why each of the first few branches does not match.
func (w *walker) failAlternatives(keyword string, failures []Violation) {
	const most = 6
	var reasons []any
	for _, failure := range failures[:min(len(failures), most)] {
		reasons = append(reasons, &report.Fault{Path: failure.Path[len(w.path):], Format: failure.Format, Args: failure.Args})
	}
	w.fail(keyword, "has none of the forms that the CRD takes: %s"+strings.Repeat("; or %s", len(reasons)-1), reasons...)
}

// describeBranches names the fields of branches that only require some, and quotes any other.
func describeBranches(branches []any) string {
	forms := make([]string, len(branches))
	for i, branch := range branches {
		node, _ := branch.(tree.Map)
		forms[i] = tree.JSON(branch)
		if len(node) == 1 && node["required"] != nil {
			forms[i] = "with " + strings.Join(texts(node["required"]), " and ")
		}
	}
	return report.List(forms)
}
