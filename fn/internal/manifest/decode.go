package manifest

import (
	"cmp"
	"encoding/base64"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

const (
	quotedStyles = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle
	blockStyles  = yaml.LiteralStyle | yaml.FoldedStyle
)

// decoder turns nodes into values. It goes on after a fault, so that the
// message can name the object, and keeps the first one.
type decoder struct {
	// bare is set for a patch, and may give an unquoted scalar a value of its own.
	bare func(text string) (any, bool)
	// spelling is set for an embedded document, and learns how it is written.
	spelling *spelling
	// repeats holds the key nodes that repeat an earlier key, and whether the value differs.
	repeats map[*yaml.Node]bool

	size, limit    int // bytes so far, with aliases expanded
	depth, deepest int
	anchors        map[*yaml.Node]*anchored
	traits

	fault     *report.Fault
	faultNode *yaml.Node
}

// traits are the features of a document that the writer must take care over.
type traits struct{ hasAnchors, hasTags, hasBlocks, hasRepeats bool }

// anchored is a value that aliases share, and what each of them adds to the totals.
type anchored struct {
	value        any
	size, height int
}

func (d *decoder) fail(n *yaml.Node, format string, args ...any) {
	if d.fault == nil {
		d.fault, d.faultNode = report.Faultf(format, args...), n
	}
}

func (d *decoder) value(n *yaml.Node) any {
	if n.Kind == yaml.AliasNode {
		return d.alias(n)
	}
	if n.Anchor == "" {
		return d.content(n)
	}
	if d.anchors == nil {
		d.anchors, d.hasAnchors = map[*yaml.Node]*anchored{}, true
	}
	size, deepest := d.size, d.deepest
	d.deepest = d.depth
	v := d.content(n)
	d.anchors[n] = &anchored{v, d.size - size, d.deepest - d.depth}
	d.deepest = max(d.deepest, deepest)
	return v
}

func (d *decoder) alias(n *yaml.Node) any {
	a := d.anchors[n.Alias]
	if a == nil {
		d.fail(n, "an alias refers to the value that holds it")
		return nil
	}
	if !d.grow(n, a.size, a.height) {
		return nil
	}
	return a.value
}

// grow counts a value against the limits, and reports whether it is within them.
func (d *decoder) grow(n *yaml.Node, size, height int) bool {
	d.deepest = max(d.deepest, d.depth+height)
	switch {
	case d.size+size > d.limit && d.limit < report.MaxObject:
		d.fail(n, "%v", report.ErrAliases)
	case d.size+size > d.limit:
		d.fail(n, "%v", report.ErrObject)
	case d.depth+height > report.MaxDepth:
		d.fail(n, "%v", report.ErrDepth)
	default:
		d.size += size
		return true
	}
	return false
}

func (d *decoder) content(n *yaml.Node) any {
	d.hasTags = d.hasTags || n.Style&yaml.TaggedStyle != 0
	if n.Kind == yaml.ScalarNode {
		d.grow(n, len(n.Value)+1, 0)
		if d.spelling != nil {
			d.hasBlocks = d.hasBlocks || n.Style&blockStyles != 0
			return d.spelling.scalar(n)
		}
		return d.scalar(n)
	}
	if !d.grow(n, 2, 1) {
		return nil
	}
	d.depth++
	var v any
	if n.Kind == yaml.MappingNode {
		v = d.mapping(n)
	} else {
		v = d.sequence(n)
	}
	d.depth--
	return d.spelling.record(v, n)
}

func (d *decoder) sequence(n *yaml.Node) []any {
	list := make([]any, len(n.Content))
	for i, element := range n.Content {
		sound := d.fault == nil
		list[i] = d.value(element)
		if sound && d.fault != nil {
			d.blame(strconv.Itoa(i))
		}
	}
	return list
}

// blame adds a token to the path of the fault. The path of a limit says nothing.
func (d *decoder) blame(token string) {
	if _, isLimit := errors.AsType[report.Limit](d.fault); !isLimit {
		d.fault = d.fault.Under(token)
	}
}

func (d *decoder) mapping(n *yaml.Node) tree.Map {
	m := make(tree.Map, len(n.Content)/2)
	var own map[string]bool // the keys written here, once a << makes m hold others too
	for keyNode, valueNode := range pairs(n) {
		if isMerge(keyNode) {
			if own == nil {
				own = map[string]bool{}
				for key := range m {
					own[key] = true
				}
			}
			maps.Copy(m, d.inherited(valueNode))
			continue
		}
		key := d.key(keyNode)
		earlier, repeated := m[key]
		repeated = repeated && (own == nil || own[key])
		if own != nil {
			own[key] = true
		}
		sound := d.fault == nil
		m[key] = d.value(valueNode)
		if sound && d.fault != nil {
			d.blame(key)
		}
		if repeated {
			d.noteRepeat(keyNode, !tree.Equal(earlier, m[key]))
		}
	}
	return m
}

// pairs yields the key and value nodes of a mapping.
func pairs(n *yaml.Node) func(yield func(key, value *yaml.Node) bool) {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; i < len(n.Content) && yield(n.Content[i], n.Content[i+1]); {
			i += 2
		}
	}
}

func isMerge(key *yaml.Node) bool {
	return key.Value == "<<" && key.Tag == "!!merge"
}

// inherited returns the entries that a << brings. Of several maps, the first wins.
func (d *decoder) inherited(n *yaml.Node) tree.Map {
	d.hasAnchors = true
	v := d.value(n)
	sources, isList := v.([]any)
	if !isList {
		sources = []any{v}
	}
	all := tree.Map{}
	for _, source := range slices.Backward(sources) {
		m, ok := source.(tree.Map)
		if !ok {
			d.fail(n, "<< takes a map or a list of maps")
		}
		maps.Copy(all, m)
	}
	return all
}

func (d *decoder) key(n *yaml.Node) string {
	if n.Kind == yaml.ScalarNode && n.Style == 0 && n.Anchor == "" && isSurelyText(n.Value) && (d.spelling == nil && d.bare == nil || len(n.Value) > len("false")) {
		d.size += len(n.Value)
		return n.Value
	}
	scalar := cmp.Or(n.Alias, n)
	if d.spelling != nil && scalar.Kind == yaml.ScalarNode {
		d.value(n)
		return d.spelling.key(scalar)
	}
	switch key := d.value(n).(type) {
	case nil, Blank:
		d.fail(n, "a key is null or empty: quote it")
	case tree.Map, []any:
		d.fail(n, "a key is a map or a list; if this is a {{ template }}, put it in quotes")
	case float64:
		return strconv.FormatFloat(key, 'g', -1, 32)
	case Bare:
		return string(key)
	default:
		return tree.Text(key)
	}
	return ""
}

func (d *decoder) scalar(n *yaml.Node) any {
	d.hasBlocks = d.hasBlocks || n.Style&blockStyles != 0
	tagged := n.Style&yaml.TaggedStyle != 0
	switch {
	case tagged && n.Tag == "!!binary":
		data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(n.Value), ""))
		if err != nil {
			d.fail(n, "the !!binary value is not base64")
		}
		return strings.ToValidUTF8(string(data), "\ufffd")
	case tagged && slices.Contains([]string{"!!int", "!!float", "!!bool", "!!null"}, n.Tag):
	case tagged, n.Style&(quotedStyles|blockStyles) != 0:
		return n.Value
	}
	if d.bare != nil {
		if v, ok := d.bare(n.Value); ok {
			return v
		}
	}
	v, err := Resolve(n.Value)
	if err != nil {
		d.fail(n, "%v", report.Words(err.Error()))
	}
	return v
}
