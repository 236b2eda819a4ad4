package patch

import (
	"encoding/base64"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// openDocument is an embedded document that stays parsed between operations.
// Until it is closed, its string in the patcher's value is out of date.
type openDocument struct {
	*manifest.Embedded
	path     tree.Path // of the string; it holds map keys alone
	isBase64 bool
	current  any
	drafts
}

// Batch is Edit, but may leave a change in an embedded document unwritten, so
// that many operations share one reading and one writing of it. Close or
// CloseIf must be called before the value is read.
func (p *Patcher) Batch(op Operation) *report.Fault {
	at := p.stringOnPath(op)
	if at == nil {
		return p.editClosed(op)
	}
	d := p.openAt(op, at)
	if d == nil {
		return p.editClosed(op)
	}
	change, canWait := d.plan(&op)
	if !canWait && !tree.Same(d.current, d.Value) {
		return p.editClosed(op)
	}
	size := d.sizeAround(change)
	p.entering = d
	fault := p.Apply(op)
	p.entering = nil
	switch {
	case fault != nil:
		return fault
	case !canWait:
		return p.CloseIf(func(path tree.Path) bool { return slices.Equal(path, at) })
	case change != nil && (change.Kind == manifest.Replace || d.sizeAround(change) != size):
		d.Wait(*change)
	}
	return nil
}

// editClosed does an operation after closing the documents that it can reach.
func (p *Patcher) editClosed(op Operation) *report.Fault {
	fault := p.CloseIf(func(path tree.Path) bool {
		n := min(len(path), len(op.Path))
		return !staysOpen(op) || slices.Equal(path[:n], op.Path[:n])
	})
	if fault != nil {
		return fault
	}
	return p.Edit(op)
}

// staysOpen reports whether an operation reaches nothing but its path.
func staysOpen(op Operation) bool { return op.Op != "move" && op.Op != "copy" }

// stringOnPath returns the map keys that lead to a string in which the operation goes on, or nil.
func (p *Patcher) stringOnPath(op Operation) tree.Path {
	v := p.Value
	for i := 0; i < len(op.Path) && v != nil && staysOpen(op); i++ {
		if _, isString := v.(string); isString {
			return op.Path[:i]
		}
		v = tree.Get(v, op.Path[i])
	}
	return nil
}

// openAt returns the document in the string at a path, or nil if it holds no map or list.
func (p *Patcher) openAt(op Operation, path tree.Path) *openDocument {
	for _, d := range p.open {
		if slices.Equal(d.path, path) {
			return d
		}
	}
	d := &openDocument{path: path, isBase64: p.entersBase64(op, op.Path)}
	text := tree.At[string](p.Value, path...)
	if d.isBase64 {
		data, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return nil
		}
		text = string(data)
	}
	doc, fault := manifest.ReadEmbedded(text)
	if fault != nil || tree.IsScalar(doc.Value) {
		return nil
	}
	const mostOpen = 16
	if len(p.open) == mostOpen {
		return nil
	}
	d.Embedded, d.current = doc, doc.Value
	p.open = append(p.open, d)
	return d
}

// Close writes every open document back to its string.
func (p *Patcher) Close() *report.Fault { return p.CloseIf(func(tree.Path) bool { return true }) }

// CloseIf writes back the open documents whose strings are at the paths chosen.
func (p *Patcher) CloseIf(chosen func(tree.Path) bool) (fault *report.Fault) {
	p.open = slices.DeleteFunc(p.open, func(d *openDocument) bool {
		if fault != nil || !chosen(d.path) {
			return false
		}
		fault = p.writeBack(d)
		return true
	})
	return fault
}

func (p *Patcher) writeBack(d *openDocument) *report.Fault {
	if tree.Same(d.current, d.Value) {
		return nil
	}
	text, fault := d.Rewrite(d.current, "")
	if fault != nil {
		return fault.Under(d.path...)
	}
	if d.isBase64 {
		old, _ := base64.StdEncoding.DecodeString(tree.At[string](p.Value, d.path...)) // it was decoded when it was opened
		if text == string(old) {
			return nil
		}
		text = base64.StdEncoding.EncodeToString([]byte(text))
	}
	return p.run(Operation{Op: "replace"}, d.path, func(place) (any, *report.Fault) { return text, nil })
}
