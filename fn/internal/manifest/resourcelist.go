package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// ResourceList is a stream that holds one ResourceList and nothing else.
type ResourceList struct {
	// Shell is the list's document. Its items are to be read from the stream.
	Shell *Document

	stream *Stream
	index  int // of the list among the stream's parts
}

// ResourceList checks that the stream is what a KRM function is given.
func (s *Stream) ResourceList() (*ResourceList, error) {
	const plainHint = "for plain manifests, use `release-fn render`"
	var list *ResourceList
	for i, p := range s.parts {
		shell, err := s.shell(p)
		switch {
		case err != nil:
			return nil, err
		case shell.Value == nil:
			continue
		case list != nil:
			return nil, fmt.Errorf("%s: another document follows the ResourceList; %s", shell.Position, plainHint)
		case RefOf(shell.Value).Kind != "ResourceList":
			return nil, fmt.Errorf("%s: the input is not a ResourceList; %s", shell.Position, plainHint)
		case !IsList(shell.Value):
			return nil, fmt.Errorf("%s: the ResourceList has no list of items", shell.Position)
		}
		list = &ResourceList{shell, s, i}
	}
	if list == nil {
		return nil, errors.New("the input is empty, where a ResourceList was expected")
	}
	return list, nil
}

func (s *Stream) shell(p part) (*Document, error) {
	if p.list != nil {
		return p.list.shell, nil
	}
	return s.Items[p.items.start].Parse()
}

// Write writes the list with its items edited, and results after any that it had.
func (l *ResourceList) Write(w io.Writer, edits []Edit, results []any) error {
	if len(results) == 0 {
		return l.stream.Write(w, edits)
	}
	s := Stream{l.stream.Items, slices.Clone(l.stream.parts)}
	p := &s.parts[l.index]
	edits = slices.Clone(edits)
	if edits == nil {
		edits = make([]Edit, len(s.Items))
	}
	if p.list != nil {
		if last := p.items.end - 1; p.list.tail == "" {
			edits[last].Text = ended(s.Items[last], edits[last])
		}
		// Adding results rewrites the shell, which is then cut once more.
		text := withResults(l.Shell, results)
		found := findList(text, "items")
		if _, layouts := jsonObjects(text); layouts != nil {
			found = layouts[0]
		}
		p.list = newFrame(Item{Text: text}, found)
		if p.list == nil {
			return errors.New("the results cannot be added to this ResourceList")
		}
		return s.Write(w, edits)
	}
	doc, edit := l.Shell, &edits[p.items.start]
	if edit.Text != "" {
		var err error
		doc, err = (Item{Text: edit.Text}).Parse()
		if err != nil {
			return err
		}
	}
	edit.Text = withResults(doc, results)
	return s.Write(w, edits)
}

// ended returns an item's text with a last line break, and the same value.
func ended(item Item, edit Edit) string {
	item.Text = cmp.Or(edit.Text, item.Text)
	if strings.HasSuffix(item.Text, "\n") {
		return item.Text
	}
	item.unended = false // a host reads the list as it stands
	if doc, err := item.Parse(); err == nil {
		if stripped := doc.withStrippedEnd(); stripped != nil {
			return stripped.Text
		}
	}
	return item.Text + newlineOf(item.Text)
}

func withResults(doc *Document, results []any) string {
	list := doc.Value.(tree.Map)
	text, _ := doc.Rewrite(tree.With(list, slices.Concat(tree.At[[]any](list, "results"), results), "results"))
	return text
}

// LastItem returns the index in the stream of the list's last item, or of the list if it was not cut.
func (l *ResourceList) LastItem() int { return l.stream.parts[l.index].items.end - 1 }
