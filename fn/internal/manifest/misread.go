package manifest

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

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
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode && child.Style == 0 {
			v, _ := Resolve(child.Value)
			b, isBool := v.(bool)
			if isBool && strconv.FormatBool(b) != child.Value {
				return child.Value
			}
		}
		if key := booleanKey(child); key != "" {
			return key
		}
	}
	return ""
}
