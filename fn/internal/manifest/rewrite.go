package manifest

import (
	"strings"
	"unsafe"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// writer copies a document's text, and writes anew only the entries whose
// values changed.
type writer struct {
	encoder
	locator
	doc *Document
	// live holds what each anchor stands for in the text written so far. An
	// alias stays only if that is the value it should have.
	live map[string]any
	// values decodes single nodes, where a << makes a map differ from its entries.
	values *decoder
	// doubtful is set by an edit whose result must be read back.
	doubtful bool
}

// Rewrite returns the item's text, changed to hold v. If the changes cannot be
// made in place, it encodes v anew, without comments, and reports inPlace false.
func (d *Document) Rewrite(v any) (text string, inPlace bool) {
	r := rooms.Get().(*room)
	defer rooms.Put(r)
	text, inPlace = d.unpackedInto(r).rewrite(v)
	if d.unended && (!d.hasBlocks || strings.HasSuffix(text, d.Text[lineStart(d.Text, len(d.Text)-1):])) {
		text = strings.TrimSuffix(text, newlineOf(d.Text))
	}
	return text, inPlace
}

func (d *Document) rewrite(v any) (text string, inPlace bool) {
	for _, noLiterals := range []bool{false, true} {
		text, ok := d.spliceWithVariables(v, noLiterals)
		if ok {
			return text, true
		}
	}
	if stripped := d.withStrippedEnd(); stripped != nil {
		return stripped.rewrite(v)
	}
	e := encoder{newline: newlineOf(d.Text), step: 2, json: d.isJSON}
	switch {
	case d.form == dashEntry:
		e.element(d.markVariables(v), slot{column: d.dashColumn()})
	case d.isJSON:
		e.flow(v)
	default:
		e.document(d.markVariables(v))
	}
	return string(e.out), false
}

func (d *Document) dashColumn() int {
	dash := skipBlank(d.Text, 0)
	return dash - lineStart(d.Text, dash)
}

// spliceWithVariables looks for variables in v only if the old text or the new shows that it may have one.
func (d *Document) spliceWithVariables(v any, noLiterals bool) (string, bool) {
	if !strings.Contains(d.Text, "${") {
		text, ok := d.splice(v, v, noLiterals)
		if !strings.Contains(text, "${") {
			return text, ok
		}
	}
	return d.splice(v, d.markVariables(v), noLiterals)
}

// splice edits the text so that it holds v. marked is v as the encoder is to see it.
func (d *Document) splice(v, marked any, noLiterals bool) (string, bool) {
	if d.root == nil {
		return "", false
	}
	survey := d.survey()
	source, newline := survey.text, newlineOf(d.Text)
	unended := len(source) > len(d.Text)
	w := writer{
		out: make([]byte, 0, len(source)+256), newline: newline, json: d.isJSON, noLiterals: noLiterals, spelling: d.spelling,
		locator: survey.locator,
		doc:     d,
	}
	// Whether a line may hold a tab depends on the style of the value above it.
	w.doubtful = d.hasAnchors || d.hasTags || d.hasRepeats || d.spelling != nil || unended && d.hasBlocks || survey.hasTabs
	if d.hasAnchors {
		w.live = map[string]any{}
	}
	w.step, w.dash = survey.step, survey.dash
	if !w.root(marked) {
		return "", false
	}
	text := unsafe.String(unsafe.SliceData(w.out), len(w.out)) // nothing writes to out again
	if unended && (!w.usedLiteral || strings.HasSuffix(text, source[lineStart(d.Text, len(d.Text)):])) {
		text = strings.TrimSuffix(text, newline)
	}
	if w.doubtful || w.unusual || w.usedLiteral {
		return text, d.readsBack(text, v, survey.entries)
	}
	return text, true
}

func (w *writer) root(v any) bool {
	n, old, end := w.doc.root, w.doc.Value, 0
	switch {
	case w.doc.form == dashEntry:
		dash := skipBlank(w.text, 0)
		end = lineEnd(w.text, w.end(n))
		w.copy(0, dash+1)
		w.blockValue(span{dash + 1, end}, n, old, v, slot{column: w.doc.dashColumn(), inList: true})
	case w.isBracketed(n):
		end = w.end(n)
		w.copy(0, w.start(n))
		w.flowValue(n, old, v)
	case isBlockCollection(n) && sameShape(n, v) && isFilled(v):
		end = lineEnd(w.text, w.end(n))
		start := lineStart(w.text, w.content(n))
		w.copy(0, start)
		w.block(start, n, old, v)
	case isBlockCollection(n) && sameShape(n, v) && w.spelling != nil:
		end = lineEnd(w.text, w.end(n))
		w.copy(0, w.content(n))
		w.document(v)
	default:
		return false
	}
	w.copy(end, len(w.text))
	return true
}

// withStrippedEnd handles a block scalar that ends the text without a line
// break, and would gain one from any line added after it. It returns the same
// document with "-" in that scalar's header and a last line break, or nil.
func (d *Document) withStrippedEnd() *Document {
	n := d.root
	for n != nil && isBlockCollection(n) {
		n = n.Content[len(n.Content)-1]
	}
	if n == nil || n.Style&blockStyles == 0 || strings.HasSuffix(d.Text, "\n") {
		return nil
	}
	l, item := newLocator(d.Text, false), d.Item
	item.unended = false
	header := l.content(n) + 1
	item.Text = d.Text[:header] + "-" + strings.TrimLeft(d.Text[header:], "+-") + newlineOf(d.Text)
	stripped, err := item.Parse()
	if err == nil && tree.Equal(stripped.Value, d.Value) {
		return stripped
	}
	return nil // the text ended in spaces, after the scalar's own line break
}

// learnIndentation takes the indentation of the first nested map and list.
func (w *writer) learnIndentation() {
	w.step, w.dash = 0, -1
	var visit func(n *yaml.Node)
	visit = func(n *yaml.Node) {
		for i, c := range n.Content {
			if w.step > 0 && w.dash >= 0 {
				return
			}
			if !isBlockCollection(c) {
				continue
			}
			if n.Kind == yaml.MappingNode && i%2 == 1 {
				depth := w.columnOf(w.content(c)) - w.columnOf(w.content(n))
				if c.Kind == yaml.MappingNode && w.step <= 0 {
					w.step = depth
				} else if c.Kind == yaml.SequenceNode && w.dash < 0 {
					w.dash = depth
				}
			}
			visit(c)
		}
	}
	visit(w.doc.root)
	w.dash = max(w.dash, 0)
	if w.step <= 0 {
		w.step = 2
	}
}

func (w *writer) columnOf(i int) int { return i - lineStart(w.text, i) }

// slice returns part of the source. Offsets out of order mean that a node was
// not where it seemed, which reading back will show.
func (w *writer) slice(start, end int) string {
	if start > end || end > len(w.text) {
		w.doubtful = true
		return ""
	}
	return w.text[start:end]
}

func (w *writer) copy(start, end int) { w.write(w.slice(start, end)) }

func sameShape(n *yaml.Node, v any) bool {
	_, isMap := v.(tree.Map)
	_, isList := v.([]any)
	return isMap && n.Kind == yaml.MappingNode || isList && n.Kind == yaml.SequenceNode
}

// stays reports whether a node's text can be copied as it is. With anchors
// about, each collection is walked to find the aliases in it.
func (w *writer) stays(n *yaml.Node, old, v any) bool {
	switch {
	case n.Kind == yaml.AliasNode:
		target, defined := w.live[n.Value]
		return defined && tree.Equal(target, v)
	case w.live != nil && len(n.Content) > 0:
		return false
	}
	return tree.Same(old, v) || len(n.Content) == 0 && tree.Equal(old, v)
}

// define records the value that a node's anchor has in the new text.
func (w *writer) define(n *yaml.Node, v any) {
	if n.Anchor != "" {
		w.live[n.Anchor] = v
	}
}

// valueOf decodes one node of the document.
func (w *writer) valueOf(n *yaml.Node) any { return w.decoder().value(n) }

func (w *writer) decoder() *decoder {
	if w.values == nil {
		w.values = &decoder{limit: 1 << 30, spelling: w.spelling}
		if w.doc.hasAnchors {
			w.values.value(w.doc.root)
		}
	}
	w.values.size = 0
	return w.values
}
