package manifest

import (
	"bufio"
	"cmp"
	"io"
	"slices"
	"strings"
)

// Edit is what becomes of an item. The zero Edit leaves it as it is.
type Edit struct {
	Text   string
	Remove bool
	// After holds the documents to write after that of the item, each with its --- line.
	After string
}

// Write writes the stream with an edit applied to each item, or with none if
// edits is nil. It changes what kubectl would misread, and nothing else.
//
// kubectl reads JSON values in a row only if the stream holds nothing else. It
// cuts any other stream at its --- lines, and reads one YAML document from each piece.
func (s *Stream) Write(w io.Writer, edits []Edit) error {
	size := 0
	for i := range s.Items {
		size += len(s.Items[i].Text)
	}
	out := &output{Writer: bufio.NewWriterSize(w, min(size, 128<<10))}
	adds := slices.ContainsFunc(edits, func(e Edit) bool { return e.After != "" })
	if s.isJSONRow() && !adds {
		s.writeSource(out, edits)
		return out.Flush()
	}
	closed := false // by a ... line
	writeAdded := func(p part) {
		for i := p.items.start; adds && i < p.items.end; i++ {
			if edits[i].After != "" {
				out.endLine()
				out.write(edits[i].After)
				closed = false
			}
		}
	}
	for _, p := range s.parts {
		if p.isRemoved(edits) {
			writeAdded(p)
			continue
		}
		first, hasContent := out.last == "", p.list != nil || s.Items[p.items.start].HasContent()
		out.endLine()
		switch {
		case p.lead != "":
			out.lead(p.lead, closed, hasContent)
			closed = false
		case !first && (hasContent || !closed):
			out.write("---" + newlineOf(out.last))
			closed = false
		}
		readAsJSON := p.isJSON && first && p.lead == ""
		writePart := func(to *output) { s.writePart(to, p, edits) }
		switch {
		case !p.isJSON, readAsJSON && len(s.parts) == 1 && !adds:
			writePart(out)
		case readAsJSON:
			out.write(withoutTabbedEnd(collect(writePart)))
		default:
			out.write(jsonAsYAML(collect(writePart)))
		}
		if p.trail != "" && (hasContent && !readAsJSON || closed) { // kubectl refuses a piece that starts with ...
			out.endLine()
			out.write(p.trail)
			closed = true
		}
		writeAdded(p)
	}
	return out.Flush()
}

// Text returns what Write would write.
func (s *Stream) Text(edits []Edit) string {
	var text strings.Builder
	_ = s.Write(&text, edits) // a Builder takes any write
	return text.String()
}

// Source returns the edited text of a stream of one file that is not meant for kubectl.
func (s *Stream) Source(edits []Edit) string {
	return collect(func(out *output) { s.writeSource(out, edits) })
}

func (s *Stream) writeSource(out *output, edits []Edit) {
	for _, p := range s.parts {
		if !p.isRemoved(edits) {
			out.write(p.lead)
			s.writePart(out, p, edits)
			out.write(p.trail)
		}
	}
}

func (p part) isRemoved(edits []Edit) bool {
	return p.list == nil && edits != nil && edits[p.items.start].Remove
}

// isJSONRow reports whether the stream is JSON objects with only spaces between them.
func (s *Stream) isJSONRow() bool {
	return len(s.parts) > 1 && s.parts[0].isJSON && s.parts[0].lead == "" && s.parts[len(s.parts)-1].trail == "" &&
		!s.parts[len(s.parts)-1].commented && !slices.ContainsFunc(s.parts[1:], func(p part) bool { return !p.continues })
}

func (s *Stream) writePart(out *output, p part, edits []Edit) {
	var head, tail string
	if p.list != nil {
		head, tail = p.list.head, p.list.tail
	}
	empty := true
	for i := p.items.start; i < p.items.end; i++ {
		item, edit := &s.Items[i], Edit{}
		if edits != nil {
			edit = edits[i]
		}
		switch {
		case edit.Remove:
			continue
		case empty:
			out.write(head)
		default:
			out.write(item.gap)
		}
		empty = false
		out.write(cmp.Or(edit.Text, item.Text))
	}
	if empty && p.list.layout.form == dashEntry {
		out.write(head[:p.list.layout.colon] + " []" + head[p.list.layout.colon:])
	} else if empty {
		out.write(head)
	}
	out.write(tail)
}

// output remembers how the text so far ends. A write error shows at Flush.
type output struct {
	*bufio.Writer
	last string
}

func collect(write func(*output)) string {
	var text strings.Builder
	out := &output{Writer: bufio.NewWriter(&text)}
	write(out)
	_ = out.Flush() // a Builder takes any write
	return text.String()
}

func (o *output) write(text string) {
	if text != "" {
		_, _ = o.WriteString(text)
		o.last = text
	}
}

func (o *output) endLine() {
	if o.last != "" && !strings.HasSuffix(o.last, "\n") {
		o.write(newlineOf(o.last))
	}
}

// lead writes a document's --- line. kubectl refuses content on that line, and
// directives before it, unless they follow a ... line and so are never read.
func (o *output) lead(lead string, closed, hasContent bool) {
	for line := range strings.Lines(lead) {
		if closed || !strings.HasPrefix(strings.TrimLeft(line, " \t"), "%") {
			o.write(line)
		}
		closed = closed && !strings.HasPrefix(line, "---")
	}
	if hasContent {
		o.endLine()
	}
}
