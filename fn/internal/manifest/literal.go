package manifest

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// isLiteral reports whether v is written as a block where a scalar of that style stood.
func (e *encoder) isLiteral(v any, style yaml.Style) bool {
	text, _ := v.(string)
	wasBlock := style&blockStyles != 0
	return !e.noLiterals && style&yaml.DoubleQuotedStyle == 0 && fitsLiteral(text) &&
		(wasBlock || strings.Contains(text, "\n") && !strings.HasSuffix(text, "\n\n"))
}

// literal writes a block scalar, with the header of the one it replaces where that suits the text.
func (e *encoder) literal(text string, s slot) {
	e.usedLiteral = true
	if s.indent <= s.column || s.indent > s.column+9 {
		s.indent = s.column + min(e.step, 9)
	}
	folded := s.style&yaml.FoldedStyle != 0
	if folded {
		e.write(" >")
	} else {
		e.write(" |")
	}
	var indentation, chomping string
	if isSpace(strings.TrimLeft(text, "\n")[0]) || strings.ContainsAny(s.header, "123456789") {
		indentation = strconv.Itoa(s.indent - s.column)
	}
	switch {
	case !strings.HasSuffix(text, "\n"):
		chomping = "-"
	case strings.HasSuffix(text, "\n\n"), strings.Contains(s.header, "+"):
		chomping = "+"
	}
	if strings.IndexAny(s.header, "+-") == 1 {
		e.write(chomping, indentation)
	} else {
		e.write(indentation, chomping)
	}
	e.write(s.comment, e.newline)
	wouldFold := false
	for line := range strings.Lines(text) {
		if line != "\n" {
			if wouldFold && !isSpace(line[0]) {
				e.write(e.newline)
			}
			wouldFold = folded && !isSpace(line[0])
			e.pad(s.indent)
		}
		e.write(strings.TrimSuffix(line, "\n"), e.newline)
	}
}

// wordEdit finds a change within one line of a scalar whose lines are folded.
// Writing such a scalar anew would break its other lines in other places.
func (w *writer) wordEdit(n *yaml.Node, v any) (word span, replacement string, found bool) {
	old := n.Value
	text, isString := v.(string)
	start := w.content(n) + 1
	switch {
	case !isString, w.noLiterals:
		return span{}, "", false
	case n.Style == yaml.FoldedStyle:
		start = lineEnd(w.text, start)
	case n.Style != yaml.SingleQuotedStyle, !strings.Contains(old, "\n"), strings.Contains(old+text, "'"):
		return span{}, "", false
	}
	head, tail, shorter := 0, 0, min(len(old), len(text))
	for head < shorter && old[head] == text[head] {
		head++
	}
	for tail < shorter-head && old[len(old)-1-tail] == text[len(text)-1-tail] {
		tail++
	}
	head = len(strings.TrimRight(old[:head], " \t\n"))
	removed, replacement := old[head:len(old)-tail], text[head:len(text)-tail]
	start = w.pastVisible(start, old[:head])
	found = head > 0 && utf8.ValidString(replacement) && printable(replacement, "") &&
		!strings.Contains(removed, "\n") && strings.HasPrefix(w.text[start:], removed)
	return span{start, start + len(removed)}, replacement, found
}
