package manifest

import "go.yaml.in/yaml/v3"

// Shed frees the nodes of a small document, which take several times the memory
// of its value. They are parsed again if they are needed.
func (d *Document) Shed() {
	if d.root != nil && len(d.Text) < batchSize {
		d.root, d.shed = nil, true
	}
}

// WithNodes returns the documents, with a copy that has its nodes again in place of
// each one that was shed. That is quicker for many at once than for one at a time.
func WithNodes(docs []*Document) []*Document {
	items := make([]Item, len(docs))
	for i, d := range docs {
		if d.shed {
			items[i] = d.Item
		}
	}
	restored := make([]*Document, len(docs))
	for i, root := range sharedRoots(items) {
		restored[i] = docs[i].withRoot(root)
	}
	return restored
}

func (d *Document) withNodes() *Document { return d.withRoot(nil) }

func (d *Document) withRoot(root *yaml.Node) *Document {
	if !d.shed {
		return d
	}
	restored := *d
	restored.root, restored.shed = root, false
	_ = restored.load() // the text has been parsed before
	return &restored
}
