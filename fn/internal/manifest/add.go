package manifest

import (
	"cmp"
	"sort"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Added is a new object, and its text as a YAML document.
type Added struct {
	Value tree.Map
	Text  string
}

// Standalone returns the text of a document that holds v, with what it can keep of
// this document's comments and layout. It is YAML, and ends in a line break.
func (d *Document) Standalone(v tree.Map) string {
	if d.isJSON {
		return Encode(v)
	}
	text := d.Text
	if !tree.Equal(d.Value, v) {
		text, _ = d.Rewrite(v)
	}
	return ended(Item{Text: text}, Edit{})
}

// Follow returns an edit of item i that also writes new objects after it. In a
// ResourceList they are items. Anywhere else they are documents, after the item's own.
func (s *Stream) Follow(i int, edit Edit, added []Added) Edit {
	p := s.parts[sort.Search(len(s.parts), func(n int) bool { return s.parts[n].items.end > i })]
	item := s.Items[i]
	newline := newlineOf(item.Text)
	var text strings.Builder
	if p.list == nil || RefOf(p.list.shell.Value).Kind != "ResourceList" {
		for _, a := range added {
			text.WriteString("---" + newline + shift(a.Text, 0, newline))
		}
		edit.After = text.String()
		return edit
	}
	if item.form == jsonEntry {
		var entries []string
		if !edit.Remove {
			entries = append(entries, cmp.Or(edit.Text, item.Text))
		}
		for _, a := range added {
			entries = append(entries, tree.JSON(a.Value))
		}
		return Edit{Text: strings.Join(entries, ",")}
	}
	if !edit.Remove {
		text.WriteString(ended(item, edit))
	}
	column := (&Document{Item: item}).dashColumn()
	for _, a := range added {
		entry := shift(a.Text, column+2, newline)
		dash := column // before any comment, which a host would else give to the item above
		if !strings.HasPrefix(entry, strings.Repeat(" ", column+2)) {
			dash += lineStart(entry, skipBlank(entry, 0))
		}
		text.WriteString(entry[:dash] + "-" + entry[dash+1:])
	}
	return Edit{Text: text.String()}
}

// Alone returns the object of an item, after an edit that makes it hold v, as a YAML document of its own.
func (d *Document) Alone(edit Edit, v tree.Map) string {
	if d.isJSON || d.form == jsonEntry {
		return Encode(v)
	}
	text := ended(d.Item, edit)
	if d.form != dashEntry {
		return text
	}
	column := d.dashColumn()
	dash := lineStart(text, skipBlank(text, 0)) + column
	return shift(text[:dash]+" "+text[dash+1:], -column-2, newlineOf(text))
}
