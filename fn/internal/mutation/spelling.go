package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// spelling is the text of a list of operations, at a path in a Release or in a source.
type spelling struct {
	of interface {
		Spelling(tree.Path) (string, bool)
		BooleanKey(tree.Path) string
	}
	at tree.Path
}

// check refuses the value of an operation if YAML has read it otherwise than it will be meant.
func (s spelling) check(index string, value schema.Value) *report.Fault {
	switch {
	case value.Given && value.V == nil:
		text, found := s.of.Spelling(s.at.Child(index, "value"))
		if found && text == "" {
			return report.Faultf("there is nothing after this key; write null if that is meant")
		}
	case hasBooleanKey(value.V):
		key := s.of.BooleanKey(s.at.Child(index, "value"))
		if key != "" {
			return manifest.BooleanKeyFault(key)
		}
	}
	return nil
}

func hasBooleanKey(v any) bool {
	for key, child := range tree.At[tree.Map](v) {
		if key == "true" || key == "false" || hasBooleanKey(child) {
			return true
		}
	}
	return slices.ContainsFunc(tree.At[[]any](v), hasBooleanKey)
}
