package manifest

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// looksLikeJSON reports whether text starts as a JSON map or list does.
func looksLikeJSON(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

// jsonReader gives JSON the shape of YAML nodes, so that one decoder and one
// writer serve both. A node's Line is 0 and its Column is its byte offset.
type jsonReader struct {
	*json.Decoder
	text string
}

func newJSONReader(text string) jsonReader {
	r := jsonReader{json.NewDecoder(strings.NewReader(text)), text}
	r.UseNumber()
	return r
}

// next returns the offset of the next token.
func (r jsonReader) next() int {
	return len(r.text) - len(strings.TrimLeft(r.text[r.InputOffset():], " \t\r\n,:"))
}

func (r jsonReader) node(depth int) (*yaml.Node, error) {
	n := &yaml.Node{Kind: yaml.ScalarNode, Column: r.next()}
	token, err := r.Token()
	switch token := token.(type) {
	case string:
		n.Value, n.Style = token, yaml.DoubleQuotedStyle
	case json.Number:
		n.Value = token.String()
	case json.Delim:
		if depth > report.MaxDepth {
			return nil, report.ErrDepth
		}
		n.Kind, n.Style = yaml.SequenceNode, yaml.FlowStyle
		if token == '{' {
			n.Kind = yaml.MappingNode
		}
		for r.More() {
			child, err := r.node(depth + 1)
			if err != nil {
				return nil, err
			}
			n.Content = append(n.Content, child)
		}
		_, err = r.Token()
	default:
		n.Value = tree.Text(token)
	}
	return n, err
}

// skipped takes any JSON value and keeps nothing.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// skip passes over the next value and returns where it stood.
func (r jsonReader) skip() (span, error) {
	start := r.next()
	err := r.Decode(&skipped{})
	return span{start, int(r.InputOffset())}, err
}

// object passes over a JSON object and returns where the elements of its items
// list stood.
func (r jsonReader) object() (items []span, err error) {
	_, err = r.Token()
	if err != nil {
		return nil, err
	}
	for r.More() {
		key, err := r.Token()
		if err != nil {
			return nil, err
		}
		if key == "items" && strings.HasPrefix(r.text[r.next():], "[") {
			items, err = r.elements()
		} else {
			_, err = r.skip()
		}
		if err != nil {
			return nil, err
		}
	}
	_, err = r.Token()
	return items, err
}

func (r jsonReader) elements() (spans []span, err error) {
	_, err = r.Token()
	for err == nil && r.More() {
		var element span
		element, err = r.skip()
		spans = append(spans, element)
	}
	if err == nil {
		_, err = r.Token()
	}
	return spans, err
}
