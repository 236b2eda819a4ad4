package manifest

import (
	"maps"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// topEntry is a top-level entry, from the line of its key to that of the next key.
// Such a line ends every scalar and collection above it, so a run of entries
// means the same by itself as in its document.
type topEntry struct {
	key   string
	start int // the offset of its first line
	value int // the offset past its colon
}

// findTopEntries returns nil unless the document is a block map with plain keys,
// whose entries cannot depend on each other.
func (d *Document) findTopEntries(l locator) []topEntry {
	if d.isJSON || d.hasAnchors || d.hasTags || d.hasRepeats || d.spelling != nil ||
		d.root.Kind != yaml.MappingNode || !isBlockCollection(d.root) {
		return nil
	}
	var entries []topEntry
	for key := range pairs(d.root) {
		at := l.start(key)
		start := lineStart(l.text, at)
		if len(entries) == 0 {
			start = 0 // with the comments above it, and its dash if it has one
		} else if indentOf(l.text[start:at]) != at-start {
			return nil
		}
		if key.Column != d.root.Column || !startsWith(l.text[at:], key.Value+":") {
			return nil
		}
		entries = append(entries, topEntry{new(decoder).key(key), start, at + len(key.Value) + 1})
	}
	return entries
}

// readsBack reports whether a new text of the document holds v.
func (d *Document) readsBack(text string, v any, entries []topEntry) bool {
	m, isMap := v.(tree.Map)
	if isMap && len(entries) > 0 && len(text) <= report.MaxObject/2 && d.editsReadBack(text, m, entries) {
		return true
	}
	return d.holds(text, d.form, v)
}

// editsReadBack parses only the entries from the first whose text changed to the last.
// It finds them by comparing the texts, and so takes nothing on trust from the writer.
func (d *Document) editsReadBack(text string, m tree.Map, entries []topEntry) bool {
	first := sort.Search(len(entries)-1, func(i int) bool {
		return !strings.HasPrefix(text, d.Text[:entries[i+1].value])
	})
	rest := entries[first+1:]
	after := rest[sort.Search(len(rest), func(i int) bool {
		tail := d.Text[rest[i].start-1:] // with the line break before it
		return strings.HasSuffix(text[min(entries[first].value, len(text)):], tail)
	}):]

	want, old := maps.Clone(m), d.Value.(tree.Map)
	for _, untouched := range [][]topEntry{entries[:first], after} {
		for _, s := range untouched {
			v, present := m[s.key]
			if !present || !tree.Equal(old[s.key], v) {
				return false
			}
			delete(want, s.key)
		}
	}
	end := len(text)
	if len(after) > 0 { // the next key is read too, to show that nothing swallows it
		end -= len(d.Text) - after[0].value
		want[after[0].key] = nil
	}
	form := document
	if first == 0 {
		form = d.form
	}
	return d.holds(text[entries[first].start:end], form, want)
}

func (d *Document) holds(text string, form form, v any) bool {
	back, err := Item{Text: text, form: form, dialect: d.dialect}.Parse()
	return err == nil && tree.Equal(back.Value, v)
}
