package manifest

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
)

// Stream is one or more files, cut into items that can be parsed side by side.
type Stream struct {
	Items []Item
	parts []part
}

// part is a document: one item, or a list of items with the text around them.
type part struct {
	lead, trail string
	items       span // in Stream.Items
	continues   bool // it is a JSON object that follows another with no marker
	isJSON      bool
	commented   bool // it is JSON with a comment after it
	list        *frame
}

// frame is a list document less its items.
type frame struct {
	head, tail string
	layout     layout
	// shell is the document with one stand-in for all the items.
	shell *Document
}

// Cut splits files into documents, and each List or ResourceList into its items.
func Cut(files ...File) *Stream { return newStream(files, true) }

// Whole splits files into documents only.
func Whole(files ...File) *Stream { return newStream(files, false) }

func newStream(files []File, cutLists bool) *Stream {
	s := &Stream{}
	for _, file := range files {
		if isCrowded(file.Text) {
			s.add(part{}, Item{Position: Position{file.Name, 1}, Text: file.Text, crowded: true})
			continue
		}
		all := sections(file.Text)
		s.Items, s.parts = slices.Grow(s.Items, len(all)), slices.Grow(s.parts, len(all))
		for _, sec := range all {
			body := strings.TrimPrefix(sec.body, "\ufeff") // left by concatenating files
			objects, layouts := jsonObjects(body)
			isJSON := objects != nil
			if !isJSON {
				objects, layouts = []span{{0, len(body)}}, []layout{findList(body, "items")}
			}
			at := Position{file.Name, sec.line}
			for i, object := range objects {
				p := part{continues: i > 0, isJSON: isJSON}
				if i == 0 {
					p.lead = sec.lead
				} else {
					at.Line += strings.Count(body[objects[i-1].start:object.start], "\n")
				}
				if i == len(objects)-1 {
					p.trail = sec.trail
				}
				item := Item{Position: at, Text: body[object.start:object.end]}
				p.commented = layouts[i].commented
				item.crowded = len(layouts[i].items) > report.MaxItems
				if cutLists && !item.crowded {
					p.list = newFrame(item, layouts[i])
				}
				s.add(p, item)
				last := &s.Items[len(s.Items)-1]
				last.unended = !isJSON && last.Text != "" && !strings.HasSuffix(last.Text, "\n")
			}
		}
	}
	return s
}

// isCrowded reports whether a text has more document markers than the limit allows.
func isCrowded(text string) bool {
	hasEnoughLines := strings.Count(text, "\n") > report.MaxItems // which is far quicker to learn
	return hasEnoughLines && strings.Count(text, "\n---")+strings.Count(text, "\n...") > report.MaxItems
}

// newFrame returns nil unless the document proves to be a list as it was cut.
func newFrame(doc Item, l layout) *frame {
	if len(l.items) == 0 {
		return nil
	}
	f := &frame{head: doc.Text[:l.items[0].start], tail: doc.Text[l.items[len(l.items)-1].end:], layout: l}
	standIn := "0"
	if l.form == dashEntry {
		dash := skipBlank(doc.Text, l.colon)
		standIn = doc.Text[lineStart(doc.Text, dash):dash] + "- 0" + newlineOf(doc.Text)
	}
	lines := strings.Count(doc.Text[len(f.head):len(doc.Text)-len(f.tail)], "\n")
	shell, err := Item{Position: doc.Position, Text: f.head + standIn + f.tail}.Parse()
	if err != nil || !IsList(shell.Value) {
		return nil
	}
	if items := child(shell.root, "items"); items == nil || len(items.Content) != 1 || items.Content[0].Value != "0" {
		return nil
	}
	shell.skipAfter, shell.skipped = doc.Line+strings.Count(f.head, "\n"), lines-strings.Count(standIn, "\n")
	f.shell = shell
	return f
}

func (s *Stream) add(p part, doc Item) {
	p.items.start = len(s.Items)
	if p.list == nil {
		s.Items = append(s.Items, doc)
	} else {
		spans, at, counted := p.list.layout.items, doc.Position, 0
		s.Items = slices.Grow(s.Items, len(spans))
		for i, item := range spans {
			at.Line += strings.Count(doc.Text[counted:item.start], "\n")
			counted = item.start
			entry := Item{Position: at, Text: doc.Text[item.start:item.end], form: p.list.layout.form}
			if i > 0 {
				entry.gap = doc.Text[spans[i-1].end:item.start]
			}
			s.Items = append(s.Items, entry)
		}
	}
	p.items.end = len(s.Items)
	s.parts = append(s.parts, p)
}
