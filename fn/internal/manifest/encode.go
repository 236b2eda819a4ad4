package manifest

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// encoder lays out new entries the way their document does. The YAML library's
// own encoder can neither follow a document's indentation nor quote all that
// other readers misread.
type encoder struct {
	out     []byte
	newline string
	step    int // how far a map is indented below its key
	dash    int // how far a list's dashes are
	// json writes flow collections as JSON, and tight leaves the spaces out.
	json, tight bool
	// noLiterals quotes multi-line strings. usedLiteral is set when one is not quoted.
	noLiterals, usedLiteral bool
	// early keys come after firstKeys, and before the others.
	early []string
	// spelling is set in an embedded document.
	spelling *spelling
}

// longestKey is the longest key that YAML allows without a "?" before it.
const longestKey = 1000

// Encode returns a value as a new YAML document. In each map, the keys given come
// after those of a header and before the others.
func Encode(v any, early ...string) string {
	e := encoder{newline: "\n", step: 2, early: early}
	e.document(v)
	return string(e.out)
}

// Inline returns a value as one line of YAML.
func Inline(v any) string {
	var e encoder
	if tree.IsScalar(v) {
		e.scalar(v, 0, false)
	} else {
		e.flow(v)
	}
	return string(e.out)
}

func (e *encoder) write(text ...string) {
	for _, t := range text {
		e.out = append(e.out, t...)
	}
}

// lineStart returns the offset of the line being written.
func (e *encoder) lineStart() int { return bytes.LastIndexByte(e.out, '\n') + 1 }

// pad fills the line being written up to a column.
func (e *encoder) pad(column int) {
	for n := len(e.out) - e.lineStart(); n < column; n++ {
		e.out = append(e.out, ' ')
	}
}

func isFilled(v any) bool {
	m, _ := v.(tree.Map)
	list, _ := v.([]any)
	return len(m)+len(list) > 0
}

func (e *encoder) document(v any) {
	if isFilled(v) {
		e.entries(v, 0)
		return
	}
	e.flow(v)
	e.write(e.newline)
}

// firstKeys come before the others, which are in alphabetical order.
var firstKeys = []string{"apiVersion", "kind", "metadata", "name"}

func (e *encoder) orderKeys(keys []string) []string {
	rank := func(key string) int {
		if i := slices.Index(firstKeys, key); i >= 0 {
			return i - len(firstKeys)
		}
		if i := slices.Index(e.early, key); i >= 0 {
			return i
		}
		return len(e.early)
	}
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) })
	return keys
}

// entries writes a map or list that is not empty, in block style.
func (e *encoder) entries(v any, column int) {
	looks := e.spelling.looksIn(v)
	switch v := v.(type) {
	case tree.Map:
		for _, key := range e.keysOf(v) {
			e.commentLines(looks[key].above, column)
			e.field(key, v[key], looks[key].slot(column))
			e.commentLines(looks[key].below, column)
		}
	case []any:
		for i, element := range v {
			e.commentLines(looks[i].above, column)
			e.element(element, looks[i].slot(column))
			e.commentLines(looks[i].below, column)
		}
	}
}

func (e *encoder) field(key string, v any, s slot) {
	e.pad(s.column)
	start := len(e.out)
	e.key(key, false)
	if len(e.out)-start > longestKey {
		e.out = append(slices.Insert(e.out, start, '?', ' '), e.newline...)
		e.pad(s.column)
	}
	e.write(":")
	e.value(v, s)
}

func (e *encoder) element(v any, s slot) {
	s.inList = true
	e.pad(s.column)
	e.write("-")
	e.value(v, s)
}

// slot is the place after a key's colon or a dash, and what stays of the value
// that stood there.
type slot struct {
	column  int // of the key or dash
	inList  bool
	anchor  string
	comment string
	style   yaml.Style
	indent  int    // of the lines of a block scalar
	header  string // of a block scalar, such as |2+
}

// value fills a slot and ends its last line.
func (e *encoder) value(v any, s slot) {
	if s.anchor != "" {
		e.write(" &", s.anchor)
	}
	_, isList := v.([]any)
	origin, tag := e.spelling.origin(v), e.spelling.tagOf(v)
	asWritten, isVerbatim := v.(verbatim)
	switch {
	case isVerbatim:
		e.verbatimValue(asWritten, s)
	case e.isLiteral(v, s.style):
		e.literal(v.(string), s)
	case tree.IsScalar(v):
		e.write(" ")
		e.scalar(v, s.style, false)
		e.write(s.comment, e.newline)
	case !isFilled(v), origin != nil && origin.Style&yaml.FlowStyle != 0:
		e.write(" ")
		e.flow(v)
		e.write(s.comment, e.newline)
	case tag != "":
		e.write(" ", tag, s.comment, e.newline)
		e.entries(v, s.column+e.step)
	case s.inList:
		if s.anchor != "" || s.comment != "" {
			e.write(s.comment, e.newline)
		}
		e.entries(v, s.column+2)
	case isList:
		e.write(s.comment, e.newline)
		e.entries(v, s.column+e.dash)
	default:
		e.write(s.comment, e.newline)
		e.entries(v, s.column+e.step)
	}
}

// scalar writes a scalar on one line, in the quotes of the one it replaces.
func (e *encoder) scalar(v any, style yaml.Style, inFlow bool) {
	switch special := v.(type) {
	case verbatim:
		e.verbatim(special)
		return
	case variable:
		v, style = special.text, special.style(style)
	}
	text, isString := v.(string)
	switch {
	case isString && e.json:
		e.write(tree.JSON(text))
	case isString && style&yaml.SingleQuotedStyle != 0 && printable(text, ""):
		e.write("'", strings.ReplaceAll(text, "'", "''"), "'")
	case isString && (style&quotedStyles != 0 || needsQuotes(text, inFlow) && !e.spelling.leavesBare(text, inFlow)):
		e.out = strconv.AppendQuoteToGraphic(e.out, text) // Go's escapes are all YAML's too
	default:
		text = tree.Text(v)
		_, isFloat := v.(float64)
		if isFloat && !strings.Contains(text, ".") {
			text = strings.Replace(text, "e", ".0e", 1) // YAML 1.1 wants the point
		}
		e.write(text)
	}
}

// flow writes a value on one line, inside a flow collection.
func (e *encoder) flow(v any) {
	if tag := e.spelling.tagOf(v); tag != "" {
		e.write(tag, " ")
	}
	looks := e.spelling.looksIn(v)
	switch v := v.(type) {
	case tree.Map:
		e.write("{")
		for i, key := range e.keysOf(v) {
			e.comma(i)
			e.flowKey(key)
			e.inFlow(v[key], looks[key].style)
		}
		e.write("}")
	case []any:
		e.write("[")
		for i, element := range v {
			e.comma(i)
			e.inFlow(element, looks[i].style)
		}
		e.write("]")
	default:
		e.scalar(v, 0, true)
	}
}

func (e *encoder) inFlow(v any, style yaml.Style) {
	if tree.IsScalar(v) {
		e.scalar(v, style, true)
	} else {
		e.flow(v)
	}
}

func (e *encoder) comma(i int) {
	if i > 0 {
		e.write(",", e.space())
	}
}

func (e *encoder) space() string {
	if e.tight {
		return ""
	}
	return " "
}

func (e *encoder) flowKey(key string) {
	start := len(e.out)
	e.key(key, true)
	if len(e.out)-start > longestKey && !e.json {
		e.out = slices.Insert(e.out, start, '?', ' ')
	}
	e.write(":", e.space())
}
