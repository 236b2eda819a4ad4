package manifest

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// child returns the node under a key or an index, or nil.
func child(n *yaml.Node, token string) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	i, ok := tree.Index(token)
	if ok && n.Kind == yaml.SequenceNode && i < len(n.Content) {
		return n.Content[i]
	}
	var last *yaml.Node
	if n.Kind == yaml.MappingNode {
		for key, value := range pairs(n) {
			if key.Value == token {
				last = value
			}
		}
	}
	return last
}

// find returns the node at a path, or the last one on the way to it.
func (d *Document) find(path tree.Path) (parent, n *yaml.Node, found bool) {
	n = d.unpackedInto(new(room)).root
	for _, token := range path {
		next := child(n, token)
		if next == nil {
			return parent, n, false
		}
		parent, n = n, next
	}
	return parent, n, true
}

// PositionOf returns the line of the entry at a path of keys and indexes, or of
// the nearest entry that holds it.
func (d *Document) PositionOf(path tree.Path) Position {
	parent, n, _ := d.find(path)
	if parent != nil && parent.Kind == yaml.MappingNode {
		for key, value := range pairs(parent) {
			if value == n {
				return d.positionOf(key)
			}
		}
	}
	return d.positionOf(n)
}

func (d *Document) positionOf(n *yaml.Node) Position {
	line := d.Line + n.Line - 1
	if d.isJSON {
		line = d.Line + strings.Count(d.Text[:n.Column], "\n")
	}
	if line > d.skipAfter {
		line += d.skipped
	}
	return Position{d.File, line}
}

// Spelling returns the scalar at a path as it was written, such as 1.0 for 1.
func (d *Document) Spelling(path tree.Path) (string, bool) {
	_, n, found := d.find(path)
	return n.Value, found && n.Kind == yaml.ScalarNode
}
