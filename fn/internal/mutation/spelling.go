package mutation

import (
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// spelling is the text of a list of operations, at a path in a Release or in a source.
type spelling struct {
	of interface {
		Spelling(tree.Path) (string, bool)
		MisreadNumber(path tree.Path, key string) *report.Fault
		Spelt(tree.Path) any
	}
	at tree.Path
}

// check refuses the value of an operation if YAML has read it otherwise than it will be meant. key is the last of its path.
func (s spelling) check(index string, value schema.Value, key string) *report.Fault {
	at := s.at.Child(index, "value")
	if value.Given && value.V == nil {
		text, found := s.of.Spelling(at)
		if found && text == "" {
			return report.Faultf("there is nothing after this key; write null if that is meant")
		}
	}
	if !mayBeMisread(value.V) {
		return nil
	}
	return s.of.MisreadNumber(at, key)
}

// spelt returns the value of an operation as an embedded document would hold it, or nil if that is the same.
func (s spelling) spelt(index string, value schema.Value) any {
	if !mayBeMisread(value.V) {
		return nil
	}
	return s.of.Spelt(s.at.Child(index, "value"))
}

// mayBeMisread reports whether a value holds a number or a boolean, which YAML has many spellings for.
func mayBeMisread(v any) (found bool) {
	tree.Walk(v, func(part any) {
		_, isString := part.(string)
		found = found || part != nil && !isString && tree.IsScalar(part)
	})
	return found
}
