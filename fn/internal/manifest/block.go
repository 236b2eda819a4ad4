package manifest

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// blockEntry is where an entry of a block collection stands.
type blockEntry struct {
	above span // the comments and blank lines before it
	start int  // its key or dash
	value span // from after its colon or dash to the end of its last line
}

// blockEntries locates the entries of a collection whose text begins at start:
// on a new line, or at its first entry if that follows a dash.
func (w *writer) blockEntries(buffer []blockEntry, start int, n *yaml.Node) []blockEntry {
	entries := slices.Grow(buffer, entryCount(n))[:entryCount(n)]
	for i := range entries {
		key, value := entryNodes(n, i)
		e := &entries[i]
		e.start = skipBlank(w.text, start)
		e.above = span{start, max(start, lineStart(w.text, e.start))}
		indicator := e.start
		if key != nil {
			indicator = skipBlank(w.text, w.end(key))
			w.doubtful = w.doubtful || e.start != w.start(key)
		}
		c := w.at(indicator)
		if c == ':' || c == '-' && key == nil {
			e.value = span{indicator + 1, lineEnd(w.text, max(indicator, w.end(value)))}
		} else { // a "? key" with no value
			e.value, w.doubtful = span{-1, lineEnd(w.text, e.start)}, true
		}
		start = e.value.end
	}
	return entries
}

// block writes a block collection whose new value is of its kind and not empty.
func (w *writer) block(start int, n *yaml.Node, old, v any) {
	entries := w.blockEntries(make([]blockEntry, 0, fewEntries), start, n)
	steps := w.plan(make([]step, 0, fewEntries), n, old, v)
	kept := keptEntries(n, steps)
	column := w.columnOf(entries[0].start)

	// The comments above a removed entry stay, in their place among the others.
	next := 0
	passRemoved := func(until int) {
		for ; next < until; next++ {
			if !kept[next] {
				w.comments(entries[next].above)
				w.doubtful = w.doubtful || w.doc.hasBlocks
			}
		}
	}
	for _, s := range steps {
		switch {
		case s.from >= 0:
			w.doubtful = w.doubtful || w.doc.hasBlocks && s.from < next
			passRemoved(s.from + 1)
			w.blockEntry(entries[s.from], n, s, column)
		case n.Kind == yaml.MappingNode:
			passRemoved(len(entries))
			w.field(s.key, s.value, slot{column: column})
		default:
			w.element(s.value, slot{column: column})
		}
	}
	passRemoved(len(entries))
}

// comments copies whole lines. If a dash is waiting for its first entry, they go above it.
func (w *writer) comments(lines span) {
	if text := w.slice(lines.start, lines.end); text != "" {
		w.out = slices.Insert(w.out, w.lineStart(), []byte(text)...)
	}
}

func (w *writer) blockEntry(e blockEntry, n *yaml.Node, s step, column int) {
	key, value := entryNodes(n, s.from)
	w.comments(e.above)
	if e.value.start < 0 || key != nil && key.Kind == yaml.AliasNode && !w.stays(key, nil, s.key) {
		w.field(s.key, s.value, slot{column: column})
		return
	}
	w.pad(column)
	w.copy(e.start, e.value.start)
	if key != nil && key.Anchor != "" {
		w.define(key, w.valueOf(key))
	}
	w.blockValue(e.value, value, s.old, s.value, slot{column: column, inList: key == nil})
}

// blockValue writes what follows a colon or a dash, to the end of its last line.
func (w *writer) blockValue(at span, n *yaml.Node, old, v any, s slot) {
	defer w.define(n, v)
	if w.stays(n, old, v) {
		w.copy(at.start, at.end)
		return
	}
	delete(w.live, n.Anchor) // inside the value, its anchor no longer means an earlier one
	content := w.content(n)
	word, replacement, isWordEdit := w.wordEdit(n, v)
	switch {
	case isWordEdit:
		w.copy(at.start, word.start)
		w.write(replacement)
		w.copy(word.end, at.end)
		w.doubtful = true
	case isBlockCollection(n) && sameShape(n, v) && isFilled(v):
		start := content
		if header := w.headerEnd(at.start, n); header <= content {
			start = header
		}
		w.copy(at.start, start)
		w.block(start, n, old, v)
	case w.isBracketed(n) && sameShape(n, v) && len(n.Content) > 0:
		w.copy(at.start, w.start(n))
		w.flowValue(n, old, v)
		w.copy(w.end(n), at.end)
	case n.Kind == yaml.ScalarNode && n.Style&^quotedStyles == 0 && !isEmpty(n) &&
		tree.IsScalar(v) && !w.isLiteral(v, n.Style) && !isVerbatim(v):
		w.copy(at.start, content)
		w.scalar(v, n.Style, false)
		if w.at(w.end(n)) == '#' {
			w.write(" ") // only a closing quote may touch a comment
		}
		w.copy(w.end(n), at.end)
	default:
		w.value(v, w.remains(at, n, s))
	}
}

// headerEnd returns the end of the line that holds a value's colon or dash, or
// its own anchor or tag if that comes later.
func (w *writer) headerEnd(afterIndicator int, n *yaml.Node) int {
	if properties := w.afterProperties(n); properties > w.start(n) {
		return lineEnd(w.text, properties)
	}
	return lineEnd(w.text, afterIndicator)
}

// remains returns the slot with what outlives a replaced value: its anchor, its
// style and the comment on its line.
func (w *writer) remains(at span, n *yaml.Node, s slot) slot {
	s.anchor, s.style = n.Anchor, n.Style
	line := span{w.end(n), at.end}
	if n.Style&blockStyles != 0 || isBlockCollection(n) {
		line = span{at.start, lineEnd(w.text, at.start)}
	}
	if n.Style&blockStyles != 0 {
		body := w.slice(line.end, at.end)
		s.header, _, _ = strings.Cut(w.slice(w.content(n), lineEnd(w.text, w.content(n))), "#")
		s.indent = indentOf(strings.TrimLeft(body, "\r\n")) - indentOf(strings.TrimLeft(n.Value, "\n"))
	}
	if isBlockCollection(n) && w.content(n) < line.end {
		return s // the line belongs to the first entry
	}
	rest := strings.TrimRight(w.slice(line.start, line.end), "\r\n")
	if before, _, found := strings.Cut(rest, "#"); found {
		s.comment = rest[len(strings.TrimRight(before, " \t")):]
		if s.comment[0] == '#' {
			s.comment = " " + s.comment
		}
	}
	return s
}
