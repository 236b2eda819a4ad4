package manifest

import (
	"strings"
	"unicode"
)

// span is a range of offsets in a text.
type span struct{ start, end int }

// section is one document of a file, before any list in it is cut.
type section struct {
	lead  string // the --- line, with any directives before it
	body  string
	trail string // the ... line
	line  int    // of the body
}

// sections cuts text at its document markers. A marker at the start of a line
// ends a document whatever is open, so this needs no parser.
func sections(text string) []section {
	all := make([]section, 0, 1+len(text)/256) // few objects are smaller
	start, body, bodyLine, line := 0, 0, 1, 1
	emit := func(end, next int) {
		if next > start {
			all = append(all, section{text[start:body], text[body:end], text[end:next], bodyLine})
		}
		start = next
	}
	for i := 0; i < len(text); line++ {
		end := lineEnd(text, i)
		c := text[i]
		switch {
		case c == '-' && startsWith(text[i:end], "---"):
			if !isDirectives(text[body:i]) {
				emit(i, i)
			}
			body, bodyLine = end, line+1
			if !isBlank(text[i+3 : end]) {
				body, bodyLine = i+3, line
			}
		case c == '.' && startsWith(text[i:end], "...") && isBlank(text[i+3:end]):
			emit(i, end)
			body, bodyLine = end, line+1
		}
		i = end
	}
	emit(len(text), len(text))
	return all
}

// isDirectives reports whether text holds lines such as %YAML 1.2, and no content.
func isDirectives(text string) bool {
	i, found := skipBlank(text, 0), false
	for ; i < len(text) && text[i] == '%'; found = true {
		i = skipBlank(text, lineEnd(text, i))
	}
	// Text that YAML cannot read becomes an item, and that has the error.
	return found && i == len(text) && badEncoding(text) == 0 && !strings.ContainsFunc(text, isForbidden)
}

// isForbidden reports whether YAML allows a character nowhere, not even in a comment.
func isForbidden(r rune) bool {
	return unicode.IsControl(r) && !strings.ContainsRune("\t\n\r\u0085", r) || r == 0xFFFE || r == 0xFFFF
}

// layout says where the items of a list document are.
type layout struct {
	items     []span
	form      form
	colon     int  // the offset just past the key and its colon, for a block list
	commented bool // a comment follows a JSON document
}

// findList looks for a top-level key that holds a block list, and cuts
// the list at its dashes. A comment goes with the item below it.
func findList(text, key string) layout {
	l, label := layout{form: dashEntry}, key+":"
	for i := 0; l.colon == 0; i = lineEnd(text, i) {
		if i == len(text) {
			return layout{}
		}
		if startsWith(text[i:], label) {
			l.colon = i + len(label)
		}
	}
	first := skipBlank(text, l.colon)
	start := lineEnd(text, l.colon)
	if first < start || !startsWith(text[first:], "-") {
		return layout{}
	}
	indent := first - lineStart(text, first)
	end := lineEnd(text, first) // of the last line that is surely part of the item
	deeper := strings.Repeat(" ", indent+1)
	for i := end; i < len(text); {
		next := lineEnd(text, i)
		if strings.HasPrefix(text[i:], deeper) {
			i, end = next, next
			continue
		}
		depth := indentOf(text[i:next])
		rest := text[i+depth : next]
		switch {
		case end == i && strings.TrimSpace(rest) == "":
			end = next
		case isBlank(rest):
		case depth == indent && startsWith(rest, "-"):
			l.items = append(l.items, span{start, end})
			start, end = end, next
		case depth == 0:
			next = len(text)
		default:
			return layout{}
		}
		i = next
	}
	l.items = append(l.items, span{start, end})
	return l
}

// jsonObjects cuts text that is one JSON object or several in a row, as jq
// prints them. It returns nothing for any other text.
func jsonObjects(text string) (objects []span, layouts []layout) {
	if !looksLikeJSON(text) {
		return nil, nil
	}
	r := newJSONReader(text)
	for start := 0; start < len(text); {
		if !strings.HasPrefix(text[r.next():], "{") {
			return nil, nil
		}
		items, err := r.object()
		if err != nil {
			return nil, nil
		}
		for i := range items {
			items[i] = span{items[i].start - start, items[i].end - start}
		}
		end := skipBlank(text, int(r.InputOffset()))
		commented := strings.Contains(text[r.InputOffset():end], "#")
		objects, layouts = append(objects, span{start, end}), append(layouts, layout{items: items, form: jsonEntry, commented: commented})
		start = end
	}
	return objects, layouts
}
