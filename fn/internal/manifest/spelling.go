package manifest

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// spelling is how an embedded document writes what its values cannot tell. It
// lets a part be written the same way in another place. Nil knows nothing.
type spelling struct {
	origins map[uintptr]origin
	// keys holds the style of each key's first use. bare holds the strings that we would quote and the document does not.
	keys map[string]yaml.Style
	bare map[string]bool

	// pending holds the changes that wait to be written, and waiting counts them. shrank is set if one is a removal.
	pending map[*yaml.Node]*pending
	waiting int
	shrank  bool
}

// origin is the node of a map or list. It holds the value, so that no other takes its address.
type origin struct {
	value any
	node  *yaml.Node
}

func newSpelling() *spelling {
	return &spelling{origins: map[uintptr]origin{}, keys: map[string]yaml.Style{}, bare: map[string]bool{}, pending: map[*yaml.Node]*pending{}}
}

func tagOf(n *yaml.Node) string {
	switch {
	case n == nil, n.Style&yaml.TaggedStyle == 0:
		return ""
	case strings.HasPrefix(n.Tag, "!"):
		return n.Tag
	}
	return "!<" + n.Tag + ">"
}

func (s *spelling) scalar(n *yaml.Node) any {
	written := verbatim{tagOf(n), n.Value, n.Style &^ yaml.TaggedStyle}
	if written.tag != "" {
		return written
	}
	if written.style != 0 {
		return n.Value
	}
	v, err := Resolve(n.Value)
	_, isString := v.(string)
	if err != nil || !isString && Inline(v) != n.Value {
		return written
	}
	if isString && printable(n.Value, "") && needsQuotes(n.Value, false) {
		s.bare[n.Value] = true
	}
	return v
}

func (s *spelling) key(n *yaml.Node) string {
	_, known := s.keys[n.Value]
	if !known && n.Value != "" && printable(n.Value, "") {
		s.keys[n.Value] = n.Style & (quotedStyles | blockStyles)
	}
	return n.Value
}

// record notes the node of a map or list, which it returns.
func (s *spelling) record(v any, n *yaml.Node) any {
	if s != nil && isFilled(v) {
		s.origins[reflect.ValueOf(v).Pointer()] = origin{v, n}
	}
	return v
}

func (s *spelling) origin(v any) *yaml.Node {
	if s == nil || !isFilled(v) {
		return nil
	}
	return s.origins[reflect.ValueOf(v).Pointer()].node
}

func (s *spelling) tagOf(v any) string { return tagOf(s.origin(v)) }

// look is the style and the comments of an entry.
type look struct {
	style                yaml.Style
	above, beside, below string
}

func (l look) slot(column int) slot {
	s := slot{column: column, style: l.style}
	if l.beside != "" {
		s.comment = " " + l.beside
	}
	return s
}

// looksIn returns the looks of the entries in the origin of a map or list, by key or index.
func (s *spelling) looksIn(v any) map[any]look {
	n := s.origin(v)
	if n == nil {
		return nil
	}
	looks := map[any]look{}
	for i := range entryCount(n) {
		key, value := entryNodes(n, i)
		if key == nil {
			looks[i] = look{value.Style, value.HeadComment, value.LineComment, value.FootComment}
		} else {
			looks[key.Value] = look{value.Style, key.HeadComment, cmp.Or(key.LineComment, value.LineComment), key.FootComment}
		}
	}
	return looks
}

func (e *encoder) commentLines(comments string, column int) {
	for line := range strings.Lines(comments) {
		if line != "\n" {
			text := strings.Repeat(" ", column) + strings.TrimRight(line, "\r\n") + e.newline
			e.out = slices.Insert(e.out, e.lineStart(), []byte(text)...)
		}
	}
}

// inherit gives the edited copies of maps and lists the origins of what they were copied from.
func (s *spelling) inherit(old, v any) {
	n := s.origin(old)
	if n == nil || s.origin(v) != nil || !sameShape(n, v) {
		return
	}
	s.record(v, n)
	for key, child := range tree.At[tree.Map](v) {
		s.inherit(tree.Get(old, key), child)
	}
	if list := tree.At[[]any](v); len(list) == len(tree.At[[]any](old)) {
		for i, element := range list {
			s.inherit(old.([]any)[i], element)
		}
	}
}

func (s *spelling) leavesBare(text string, inFlow bool) bool {
	return s != nil && s.bare[text] && (!inFlow || !strings.ContainsAny(text, ",[]{}?"))
}

// keysOf returns a map's keys in the order of its origin, if it has one.
func (e *encoder) keysOf(m tree.Map) []string {
	keys, n := e.orderKeys(tree.Keys(m)), e.spelling.origin(m)
	if n != nil {
		rank := map[string]int{}
		for i := 0; i < len(n.Content); i += 2 {
			rank[n.Content[i].Value] = i - len(n.Content)
		}
		slices.SortStableFunc(keys, func(a, b string) int { return rank[a] - rank[b] })
	}
	return keys
}

// key writes a key as an embedded document writes it elsewhere, or else as any string.
func (e *encoder) key(key string, inFlow bool) {
	var style yaml.Style
	known := false
	if e.spelling != nil {
		style, known = e.spelling.keys[key]
	}
	if known && style == 0 && (!inFlow || !strings.ContainsAny(key, ",[]{}?")) {
		e.write(key)
	} else {
		e.scalar(key, style, inFlow)
	}
}
