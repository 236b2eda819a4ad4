package manifest

import (
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// locator finds nodes in their text. The parser gives only the line and column
// at which each starts.
type locator struct {
	text  string
	lines []int // the offset of each line; none for JSON, whose nodes hold offsets
	// unusual is set by what may put a node elsewhere than it seems, or make it
	// depend on its neighbours: a line break that only YAML knows, the bare tag !,
	// spaces at the end of a block scalar, a scalar that a space would turn into an
	// indicator, or a comment with no space before it.
	unusual bool
	// The last position found, from which a later one on its line is counted.
	line, column, offset int
	// longEnds, if set, remembers where long scalars end, by the offset at which they start.
	longEnds *sync.Map
}

func newLocator(text string, isJSON bool) locator {
	l := locator{text: text}
	if isJSON {
		return l
	}
	l.lines = make([]int, 1, strings.Count(text, "\n")+1)
	l.unusual = hasRareBreak(text)
	if !l.unusual {
		for line := range strings.Lines(text) {
			l.lines = append(l.lines, l.lines[len(l.lines)-1]+len(line))
		}
		return l
	}
	for i, r := range text {
		if r == '\n' || r == '\r' && !strings.HasPrefix(text[i+1:], "\n") || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			l.lines = append(l.lines, i+utf8.RuneLen(r))
		}
	}
	return l
}

// hasRareBreak reports whether text has a line break that only YAML knows.
func hasRareBreak(text string) bool {
	return strings.Contains(text, "\r") && strings.Count(text, "\r") != strings.Count(text, "\r\n") ||
		strings.Contains(text, "\u0085") || strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029")
}

// start returns the offset of a node, which is that of its anchor or tag if it has one.
func (l *locator) start(n *yaml.Node) int {
	switch {
	case l.lines == nil:
		return n.Column
	case n.Line > len(l.lines):
		return len(l.text)
	case n.Line != l.line:
		l.line, l.column, l.offset = n.Line, 1, l.lines[n.Line-1]
	}
	for ; l.column < n.Column; l.column++ {
		_, size := utf8.DecodeRuneInString(l.text[l.offset:])
		l.offset += size
	}
	for ; l.column > n.Column; l.column-- {
		_, size := utf8.DecodeLastRuneInString(l.text[:l.offset])
		l.offset -= size
	}
	return l.offset
}

func (l *locator) at(i int) byte {
	if i < len(l.text) {
		return l.text[i]
	}
	return 0
}

// afterProperties returns the offset past a node's anchor and tag.
func (l *locator) afterProperties(n *yaml.Node) int {
	i := l.start(n)
	anchor, tag := n.Anchor != "", n.Style&yaml.TaggedStyle != 0
	for anchor || tag {
		i = skipBlank(l.text, i)
		if anchor && l.at(i) == '&' {
			i, anchor = i+1+len(n.Anchor), false
			continue
		}
		if !tag {
			break
		}
		for tag = false; i < len(l.text) && !isSpace(l.text[i]); {
			i++
		}
	}
	l.unusual = l.unusual || l.at(skipBlank(l.text, i)) == '!'
	return i
}

// content returns the offset of what a node holds.
func (l *locator) content(n *yaml.Node) int {
	if isEmpty(n) {
		return l.afterProperties(n)
	}
	return skipBlank(l.text, l.afterProperties(n))
}

// isEmpty reports whether a node is a value that was left out.
func isEmpty(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style&(quotedStyles|blockStyles) == 0
}

func isBlockCollection(n *yaml.Node) bool {
	return len(n.Content) > 0 && n.Style&yaml.FlowStyle == 0
}

// isBracketed reports whether n is a flow collection, but not the bare pair in [a: b].
func (l *locator) isBracketed(n *yaml.Node) bool {
	return n.Kind == yaml.SequenceNode && n.Style&yaml.FlowStyle != 0 ||
		n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle != 0 && (len(n.Content) == 0 || l.at(l.content(n)) == '{')
}

// end returns the offset past a node's last character.
func (l *locator) end(n *yaml.Node) int {
	switch {
	case n.Kind == yaml.AliasNode:
		return l.start(n) + 1 + len(n.Value)
	case n.Kind == yaml.ScalarNode:
		return l.scalarEnd(n)
	case !l.isBracketed(n):
		return l.end(n.Content[len(n.Content)-1])
	}
	i := l.content(n) + 1
	if len(n.Content) > 0 {
		i = l.end(n.Content[len(n.Content)-1])
	}
	for i = skipBlank(l.text, i); l.at(i) == ',' || l.at(i) == ':'; {
		i = skipBlank(l.text, i+1)
	}
	l.unusual = l.unusual || l.at(i+1) == '#'
	return min(i+1, len(l.text))
}

// knownEnd is where a scalar ends, and whether it is unusual.
type knownEnd struct {
	offset  int
	unusual bool
}

func (l *locator) scalarEnd(n *yaml.Node) int {
	if l.longEnds == nil || len(n.Value) < longText {
		return l.findScalarEnd(n)
	}
	start := l.start(n)
	known, found := l.longEnds.Load(start)
	if !found {
		probe := *l
		probe.unusual = false
		offset := probe.findScalarEnd(n)
		known = knownEnd{offset, probe.unusual}
		l.longEnds.Store(start, known)
	}
	end := known.(knownEnd)
	l.unusual = l.unusual || end.unusual
	return end.offset
}

func (l *locator) findScalarEnd(n *yaml.Node) int {
	i := l.content(n)
	switch {
	case n.Style&quotedStyles != 0:
		return l.closingQuote(i)
	case n.Style&blockStyles == 0:
		l.unusual = l.unusual || n.Value == "-" || n.Value == "?" || strings.HasSuffix(n.Value, ":")
		return l.pastVisible(i, n.Value)
	}
	// A block scalar also owns the lines that gave it its trailing line breaks.
	visible := strings.TrimRight(n.Value, " \t\r\n")
	breaks := strings.Count(n.Value[len(visible):], "\n")
	l.unusual = l.unusual || len(visible)+breaks < len(n.Value)
	if visible != "" {
		i, breaks = l.pastVisible(lineEnd(l.text, i), visible), breaks-1
		if !strings.HasSuffix(strings.TrimRight(n.Value, "\n"), visible) && !strings.HasSuffix(n.Value, "\n") {
			breaks++
		}
	}
	for range breaks {
		i = lineEnd(l.text, i)
	}
	return i + len(strings.TrimRight(l.text[i:lineEnd(l.text, i)], "\r\n"))
}

// pastVisible returns the offset at which the text from i on has shown as many
// characters other than spaces as value has. Folding changes only the spaces.
func (l *locator) pastVisible(i int, value string) int {
	if strings.HasPrefix(l.text[i:], value) {
		return i + len(value)
	}
	for j := range len(value) {
		if !isSpace(value[j]) {
			for isSpace(l.at(i)) {
				i++
			}
			i++
		}
	}
	return min(i, len(l.text))
}

func (l *locator) closingQuote(i int) int {
	quote := l.at(i)
	for i++; i < len(l.text); i++ {
		c := l.text[i]
		switch {
		case c == '\\' && quote == '"', c == '\'' && quote == '\'' && l.at(i+1) == '\'':
			i++
		case c == quote:
			l.unusual = l.unusual || l.at(i+1) == '#'
			return i + 1
		}
	}
	return len(l.text)
}
