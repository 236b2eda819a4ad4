package manifest

import (
	"encoding/json/jsontext"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/report"
)

// looksLikeJSON reports whether text starts as a JSON map or list does.
func looksLikeJSON(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

// jsonReader gives JSON the shape of YAML nodes, so that one decoder and one
// writer serve both. A node's Line is 0 and its Column is its byte offset.
type jsonReader struct {
	*jsontext.Decoder
	text string
}

// newJSONReader lets repeated keys and bad encodings pass, since they are reported as they are for YAML.
func newJSONReader(text string) jsonReader {
	return jsonReader{jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)), text}
}

// next returns the offset of the next token.
func (r jsonReader) next() int {
	return len(r.text) - len(strings.TrimLeft(r.text[r.InputOffset():], " \t\r\n,:"))
}

// more reports whether the map or list at hand has another entry. After an error it has none, and the next read returns that error.
func (r jsonReader) more() bool {
	kind := r.PeekKind()
	return kind != jsontext.KindEndObject && kind != jsontext.KindEndArray && kind != jsontext.KindInvalid
}

func (r jsonReader) node(depth int) (*yaml.Node, error) {
	n := &yaml.Node{Kind: yaml.ScalarNode, Column: r.next()}
	token, err := r.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case jsontext.KindBeginObject:
		n.Kind = yaml.MappingNode
	case jsontext.KindBeginArray:
		n.Kind = yaml.SequenceNode
	case jsontext.KindString:
		n.Value, n.Style = token.String(), yaml.DoubleQuotedStyle
		return n, nil
	default:
		n.Value = token.String()
		return n, nil
	}
	if depth > report.MaxDepth {
		return nil, report.ErrDepth
	}
	n.Style = yaml.FlowStyle
	for r.more() {
		child, err := r.node(depth + 1)
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, child)
	}
	_, err = r.ReadToken()
	return n, err
}

// skip passes over the next value and returns where it stood.
func (r jsonReader) skip() (span, error) {
	start := r.next()
	_, err := r.ReadValue()
	return span{start, int(r.InputOffset())}, err
}

// object passes over a JSON object and returns where the elements of its items
// list stood.
func (r jsonReader) object() (items []span, err error) {
	_, err = r.ReadToken()
	if err != nil {
		return nil, err
	}
	for r.more() {
		key, err := r.ReadToken()
		if err != nil {
			return nil, err
		}
		if key.String() == "items" && r.PeekKind() == jsontext.KindBeginArray {
			items, err = r.elements()
		} else {
			_, err = r.skip()
		}
		if err != nil {
			return nil, err
		}
	}
	_, err = r.ReadToken()
	return items, err
}

func (r jsonReader) elements() (spans []span, err error) {
	_, err = r.ReadToken()
	for err == nil && r.more() {
		var element span
		element, err = r.skip()
		spans = append(spans, element)
	}
	if err == nil {
		_, err = r.ReadToken()
	}
	return spans, err
}
