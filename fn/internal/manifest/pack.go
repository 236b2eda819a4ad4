package manifest

import (
	"encoding/binary"
	"sync"

	"go.yaml.in/yaml/v3"
)

// packedNodes holds what the writer needs of a document's nodes, in a tenth of their
// memory and with no pointers for the collector to follow.
type packedNodes struct {
	count int
	// numbers has, for each node from the root down, its kind, style, line and column,
	// the number of its children and the length of its value.
	numbers []byte
	// values are the nodes' values, one after another.
	values string
}

// Pack shrinks a small document that is to be held for long. One with anchors or tags stays as it is.
func (d *Document) Pack() {
	if d.root == nil || len(d.Text) >= batchSize || d.hasAnchors || d.hasTags {
		return
	}
	var numbers, values [2 << 10]byte // enough for most, and on the stack
	p := packer{numbers: numbers[:0], values: values[:0]}.add(d.root)
	d.root, d.packed = nil, &packedNodes{p.count, append([]byte(nil), p.numbers...), string(p.values)}
}

type packer struct {
	count           int
	numbers, values []byte
}

func (p packer) add(n *yaml.Node) packer {
	p.count++
	for _, number := range [...]int{int(n.Kind), int(n.Style), n.Line, n.Column, len(n.Content), len(n.Value)} {
		p.numbers = binary.AppendUvarint(p.numbers, uint64(number))
	}
	p.values = append(p.values, n.Value...)
	for _, child := range n.Content {
		p = p.add(child)
	}
	return p
}

// room is the memory for one document's nodes.
type room struct {
	nodes    []yaml.Node
	children []*yaml.Node
}

// rooms lets the writer use that memory again, since it needs nodes only while it writes.
var rooms = sync.Pool{New: func() any { return new(room) }}

// unpackedInto returns the document, or if it is packed a copy that has its nodes again.
func (d *Document) unpackedInto(r *room) *Document {
	if d.packed == nil {
		return d
	}
	if len(r.nodes) < d.packed.count {
		*r = room{make([]yaml.Node, d.packed.count), make([]*yaml.Node, d.packed.count)}
	}
	restored := *d
	restored.root, restored.packed = (&unpacker{*d.packed, *r}).node(), nil
	return &restored
}

// unpacker reads packed nodes from the front, and uses up the room that was made for them.
type unpacker struct {
	packedNodes
	room
}

func (u *unpacker) node() *yaml.Node {
	n := &u.nodes[0]
	u.nodes = u.nodes[1:]
	n.Kind, n.Style, n.Line, n.Column = yaml.Kind(u.number()), yaml.Style(u.number()), u.number(), u.number()
	children, length := u.number(), u.number()
	n.Value, u.values = u.values[:length], u.values[length:]
	n.Content, u.children = u.children[:children:children], u.children[children:]
	for i := range n.Content {
		n.Content[i] = u.node()
	}
	return n
}

func (u *unpacker) number() int {
	number, size := binary.Uvarint(u.numbers)
	u.numbers = u.numbers[size:]
	return int(number)
}
