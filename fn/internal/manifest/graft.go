package manifest

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Excerpt is a list, and the text of its elements if they were written in block style.
type Excerpt struct {
	List []any
	text string
}

// elements returns where the elements of the block list under a top-level key
// stand, less the blank lines after them, and the column of their dashes.
func elements(text, key string) (all span, column int) {
	l := findList(text, key)
	if len(l.items) == 0 {
		return span{}, 0
	}
	all = span{l.items[0].start, l.items[len(l.items)-1].end}
	all.end = lineEnd(text, len(strings.TrimRight(text[:all.end], " \t\r\n")))
	dash := skipBlank(text, l.colon)
	return all, dash - lineStart(text, dash)
}

// Excerpt returns the list under a top-level key, or the document if it is a list.
func (d *Document) Excerpt(key string) Excerpt {
	list, text := tree.At[[]any](d.Value, key), d.Text
	if bare, ok := d.Value.([]any); ok {
		list, text = bare, key+":\n"+text
	}
	at, column := elements(text, key)
	return Excerpt{list, shift(text[at.start:at.end], -column, "\n")}
}

// shift moves lines right or left, and gives them all one line end.
func shift(text string, by int, newline string) string {
	var shifted strings.Builder
	shifted.Grow(len(text))
	padding := strings.Repeat(" ", max(by, 0))
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		if line != "" {
			shifted.WriteString(padding)
			shifted.WriteString(line[indentOf(line[:min(len(line), max(-by, 0))]):])
		}
		shifted.WriteString(newline)
	}
	return shifted.String()
}

// Graft returns the document's text with an excerpt's elements in place of the list
// under a top-level key, or after its elements. They keep their own text where
// that reads back as intended. It reports false if the rest cannot keep its text.
func (d *Document) Graft(key string, e Excerpt, after bool) (text string, inPlace bool) {
	root, list := d.Value.(tree.Map), e.List
	old := tree.At[[]any](root, key)
	if after {
		list = slices.Concat(old, list)
	}
	want, text, newline := tree.With(root, append([]any{}, list...), key), d.Text, newlineOf(d.Text)
	if len(old) == 0 {
		text, _ = d.Rewrite(tree.With(root, []any{"placeholder"}, key))
	}
	if !strings.HasSuffix(text, "\n") {
		text += newline
	}
	if at, column := elements(text, key); at.end > 0 {
		if after && len(old) > 0 {
			at.start = at.end
		}
		text = text[:at.start] + shift(e.text, column, newline) + text[at.end:]
		back, err := (Item{Text: text}).Parse()
		if err == nil && tree.Equal(back.Value, want) {
			return text, true
		}
	}
	return d.Rewrite(want)
}

// Document returns the excerpt as a document with one key.
func (e Excerpt) Document(key string) string {
	empty, _ := Item{Text: key + ": []\n"}.Parse() // the key is ours, and plain
	text, _ := empty.Graft(key, e, false)
	return text
}
