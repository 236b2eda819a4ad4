package manifest

import (
	"encoding/json"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// verbatim is a scalar of an embedded document that means more than its value
// says: one with a tag, or a spelling such as on, ~, 010 or 1.10.
type verbatim struct {
	tag, text string
	style     yaml.Style
}

func isVerbatim(v any) bool {
	_, ok := v.(verbatim)
	return ok
}

// plain returns the value that comes nearest.
func (v verbatim) plain() any {
	value, err := Resolve(v.text)
	if err != nil || v.tag != "" && !slices.Contains([]string{"!!int", "!!float", "!!bool", "!!null"}, v.tag) {
		return v.text
	}
	return value
}

// isJSON reports whether JSON has this spelling too, as it has 1.50 and not on or 010.
func (v verbatim) isJSON() bool { return v.tag == "" && json.Valid([]byte(v.text)) }

// MarshalJSON gives the text that selectors match and messages show.
func (v verbatim) MarshalJSON() ([]byte, error) {
	if v.isJSON() {
		return []byte(v.text), nil
	}
	return json.Marshal(v.plain())
}

// verbatimValue fills a slot, and verbatim writes on one line.
func (e *encoder) verbatimValue(v verbatim, s slot) {
	if v.style&blockStyles != 0 && e.isLiteral(v.text, v.style) {
		s.style, s.header = v.style, ""
		e.write(" ", v.tag)
		e.literal(v.text, s)
		return
	}
	if v != (verbatim{}) {
		e.write(" ")
	}
	e.verbatim(v)
	e.write(s.comment, e.newline)
}

func (e *encoder) verbatim(v verbatim) {
	if v.tag != "" {
		e.write(v.tag, " ")
	}
	switch v.style {
	case 0:
		e.write(v.text)
	case yaml.SingleQuotedStyle:
		e.scalar(v.text, v.style, false)
	default:
		e.out = strconv.AppendQuoteToGraphic(e.out, v.text)
	}
}
