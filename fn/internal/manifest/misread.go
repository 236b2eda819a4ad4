package manifest

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// This file finds what YAML reads otherwise than its author will have meant.

// IsTagged reports whether the scalar at a path starts with a !, which YAML takes as a tag and drops.
func (d *Document) IsTagged(path tree.Path) bool {
	if d.isJSON || !strings.Contains(d.Text, "!") {
		return false
	}
	_, n, found := d.find(path)
	if !found || n.Kind != yaml.ScalarNode || n.Style&yaml.TaggedStyle != 0 && strings.HasPrefix(n.Tag, "!!") {
		return false
	}
	l := d.survey().locator
	return l.at(l.start(n)) == '!'
}

// BooleanKey returns a key under a path, such as on or y, that is read as true or false, or "".
func (d *Document) BooleanKey(path tree.Path) string {
	_, n, found := d.find(path)
	if !found {
		return ""
	}
	return booleanKey(n)
}

func booleanKey(n *yaml.Node) string {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && isBooleanWord(child) {
			return child.Value
		}
		if key := booleanKey(child); key != "" {
			return key
		}
	}
	return ""
}

// isBooleanWord reports whether a node is a word such as on or y, which is read as true or false and not spelt so.
func isBooleanWord(n *yaml.Node) bool {
	if n.Kind != yaml.ScalarNode || n.Style != 0 {
		return false
	}
	v, _ := Resolve(n.Value)
	b, isBool := v.(bool)
	return isBool && strconv.FormatBool(b) != n.Value
}

// BooleanKeyFault is the error for such a word as a key, where the object would get the key "true" or "false".
func BooleanKeyFault(key string) *report.Fault {
	return report.Faultf("YAML reads the key %v as true or false; put it in quotes", report.Words(key))
}
