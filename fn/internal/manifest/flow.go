package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// flowEntry is where an entry of a flow collection stands, and the text around
// it less the commas.
type flowEntry struct {
	span
	lead string // from the last line break before it
	tail string // the rest of its line, if that ends before the next entry
}

// flowValue writes a value inside a flow collection, or such a collection itself.
func (w *writer) flowValue(n *yaml.Node, old, v any) {
	defer w.define(n, v)
	if w.stays(n, old, v) {
		w.copy(w.start(n), w.end(n))
		return
	}
	delete(w.live, n.Anchor)
	if w.isBracketed(n) && sameShape(n, v) && len(n.Content) > 0 && isFilled(v) {
		w.flowCollection(n, old, v)
		return
	}
	if n.Anchor != "" {
		w.write("&", n.Anchor, " ")
	}
	if tree.IsScalar(v) {
		w.scalar(v, n.Style, true)
	} else {
		w.newFlowValue(v)
	}
}

// newFlowValue writes a new value. In JSON that has an entry on each line, it does too.
func (w *writer) newFlowValue(v any) {
	start := len(w.out)
	w.flow(v)
	unit := w.jsonIndent()
	if unit != "" && isFilled(v) {
		line := w.out[w.lineStart():]
		margin := string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
		var indented bytes.Buffer
		if json.Indent(&indented, w.out[start:], margin, unit) == nil {
			w.out = append(w.out[:start], strings.ReplaceAll(indented.String(), "\n", w.newline)...)
		}
	}
}

// jsonIndent returns one level of a JSON document's indentation, or "".
func (w *writer) jsonIndent() string {
	root := w.doc.root
	if !w.doc.isJSON || len(root.Content) == 0 {
		return ""
	}
	first, last := w.start(root.Content[0]), w.end(root)-1
	if !strings.Contains(w.text[w.start(root):first], "\n") {
		return ""
	}
	return strings.TrimPrefix(w.text[lineStart(w.text, first):first], w.text[lineStart(w.text, last):last])
}

func (w *writer) flowCollection(n *yaml.Node, old, v any) {
	open, end := w.content(n)+1, w.end(n)
	entries := make([]flowEntry, entryCount(n))
	for i := range entries {
		key, value := entryNodes(n, i)
		entries[i].span = span{w.start(cmp.Or(key, value)), w.end(value)}
		if key != nil && isEmpty(value) {
			entries[i].end = w.bareKeyEnd(key, value)
		}
		w.doubtful = w.doubtful || isEmpty(value) || len(value.Content) > 0 && !w.isBracketed(value)
	}
	if n.Kind == yaml.MappingNode && n.Content[0].Style == yaml.DoubleQuotedStyle && w.doc.isJSON {
		w.tight = !isSpace(w.at(w.start(n.Content[1]) - 1))
	}
	steps := w.plan(make([]step, 0, fewEntries), n, old, v)
	kept := keptEntries(n, steps)
	w.copy(w.start(n), open)

	i := 0
	if len(steps) == len(entries) && !slices.ContainsFunc(steps, func(s step) bool { i++; return s.from != i-1 }) {
		for i, s := range steps {
			w.copy(open, entries[i].start)
			w.flowEntry(entries[i], n, s)
			open = entries[i].end
		}
		w.copy(open, end)
		return
	}
	w.rearrange(span{open, end - 1}, n, entries, steps, kept)
	w.copy(end-1, end)
}

// bareKeyEnd returns the end of an entry that has no value.
func (w *writer) bareKeyEnd(key, value *yaml.Node) int {
	end := w.end(key)
	if properties := w.afterProperties(value); properties > w.start(value) {
		return properties
	}
	if colon := skipBlank(w.text, end); w.at(colon) == ':' {
		return w.pastColon(colon)
	}
	return end
}

// pastColon keeps the space after a colon, without which it would join the key.
func (w *writer) pastColon(colon int) int {
	if w.at(colon+1) == ' ' {
		return colon + 2
	}
	return colon + 1
}

// rearrange writes the inside of a collection whose entries come, go or move.
func (w *writer) rearrange(inside span, n *yaml.Node, entries []flowEntry, steps []step, kept []bool) {
	opening, lead, _ := w.separator(inside.start, entries[0].start)
	var trailingComma bool
	for i := range entries {
		next := inside.end
		if i+1 < len(entries) {
			next = entries[i+1].start
		}
		entries[i].lead = lead
		entries[i].tail, lead, trailingComma = w.separator(entries[i].end, next)
	}
	closing, first, usual := lead, margin(entries[0].lead), margin(entries[len(entries)-1].lead)
	if len(entries) == 1 && !strings.Contains(usual, "\n") {
		usual = w.space()
	}

	w.write(opening)
	inComment := strings.Contains(opening, "#")
	put := func(lead string) {
		if inComment && !strings.HasPrefix(strings.TrimPrefix(lead, "\r"), "\n") {
			w.write(w.newline, strings.Repeat(" ", w.columnOf(inside.start)))
		}
		w.write(lead)
	}
	next := 0
	passRemoved := func(until int) {
		for ; next < until; next++ {
			lead := entries[next].lead
			if !kept[next] && strings.Contains(lead, "#") {
				put(strings.TrimSuffix(lead, margin(lead)))
				inComment = true
			}
		}
	}
	for k, s := range steps {
		e := flowEntry{lead: usual}
		if s.from >= 0 {
			passRemoved(s.from)
			e = entries[s.from]
		}
		switch {
		case strings.Contains(e.lead, "#"):
		case k == 0:
			e.lead = first
		case s.from == 0:
			e.lead = usual
		}
		put(e.lead)
		w.flowEntry(e, n, s)
		if k < len(steps)-1 || trailingComma {
			w.write(",")
		}
		w.write(e.tail)
		inComment = strings.Contains(e.tail, "#")
	}
	passRemoved(len(entries))
	put(closing)
}

// separator splits the text between two entries at its first line break.
func (w *writer) separator(start, end int) (tail, lead string, hadComma bool) {
	text := w.slice(start, end)
	if i := skipBlank(text, 0); i < len(text) && text[i] == ',' {
		text, hadComma = text[:i]+text[i+1:], true
	}
	w.doubtful = w.doubtful || strings.TrimSpace(text) != ""
	if i := strings.IndexAny(text, "\r\n"); i >= 0 {
		return text[:i], text[i:], hadComma
	}
	return "", text, hadComma
}

// margin returns the last line break of a lead with the indentation after it.
func margin(lead string) string {
	start := max(strings.LastIndexByte(lead, '\n'), 0)
	return lead[len(strings.TrimSuffix(lead[:start], "\r")):]
}

func (w *writer) flowEntry(e flowEntry, n *yaml.Node, s step) {
	if s.from >= 0 {
		key, value := entryNodes(n, s.from)
		if key != nil && key.Anchor != "" {
			w.define(key, w.valueOf(key))
		}
		switch {
		case key != nil && key.Kind == yaml.AliasNode:
		case !isEmpty(value):
			start := w.start(value)
			w.copy(e.start, start)
			if key != nil && !w.doc.isJSON && w.at(start-1) == ':' && !w.stays(value, s.old, s.value) {
				w.write(" ")
			}
			w.flowValue(value, s.old, s.value)
			return
		case s.value == nil, s.value == verbatim{}:
			w.define(value, nil)
			w.copy(e.start, e.end)
			return
		}
	}
	if n.Kind == yaml.MappingNode {
		w.flowKey(s.key)
	}
	w.newFlowValue(s.value)
}
