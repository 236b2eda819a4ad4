package manifest

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// This file finds what YAML reads otherwise than its author will have meant. It is for
// our kinds and for patches. The manifests themselves are read as kubectl reads them.

// Misread returns the keys and values under a path that YAML drops or changes, with their paths from there.
func (d *Document) Misread(path tree.Path) []*report.Fault {
	p := proofreader{strings.Contains(d.Text, "! "), sync.OnceValue(func() *locator { return new(d.survey().locator) })}
	return d.faults(path, "", p.entry)
}

// MisreadNumber returns the first version or id under a path that YAML takes for a number, and so
// changes, or nil. key is the key that the value at the path is for.
func (d *Document) MisreadNumber(path tree.Path, key string) *report.Fault {
	return cmp.Or(d.faults(path, key, misreadNumber)...)
}

// entryCheck looks at a value, which stands under a key of a map or, with a nil key, in a list.
type entryCheck func(parent, key, value *yaml.Node) *report.Fault

func (d *Document) faults(path tree.Path, key string, check entryCheck) []*report.Fault {
	_, n, found := d.find(path)
	if !found || d.isJSON {
		return nil
	}
	return faultsIn(&yaml.Node{}, &yaml.Node{Value: key}, n, check)
}

func faultsIn(parent, key, n *yaml.Node, check entryCheck) (faults []*report.Fault) {
	if fault := check(parent, key, n); fault != nil {
		return []*report.Fault{fault}
	}
	for i := range entryCount(n) {
		key, value := entryNodes(n, i)
		for _, fault := range faultsIn(n, key, value, check) {
			switch {
			case key == nil:
				fault = fault.Under(strconv.Itoa(i))
			case !isLeftOut(value): // a key with no value may be the tail of a secret
				fault = fault.Under(key.Value)
			}
			faults = append(faults, fault)
		}
	}
	return faults
}

// proofreader looks at the text of a document where its nodes do not say enough.
type proofreader struct {
	mayHaveBareTag bool
	locator        func() *locator
}

func (p proofreader) entry(parent, key, value *yaml.Node) *report.Fault {
	switch {
	case p.hasLocalTag(value):
		return report.Faultf("YAML takes the ! at the start of this for a tag, and drops it; put the text in quotes")
	case parent.Kind != yaml.MappingNode:
	case isBooleanWord(key):
		return report.Faultf("YAML reads the key %v as true or false; put it in quotes", report.Words(key.Value))
	case parent.Style&yaml.FlowStyle != 0 && isLeftOut(value) && !p.hasColon(key, value):
		return report.Faultf("YAML finds a key with no value here; inside { }, a colon needs a space after it, and a value with a comma needs quotes")
	}
	return nil
}

// hasLocalTag reports whether a node has a tag other than YAML's own, such as !!str. The parser hides the tag that is a ! alone.
func (p proofreader) hasLocalTag(n *yaml.Node) bool {
	if n.Style&yaml.TaggedStyle != 0 {
		return !strings.HasPrefix(n.Tag, "!!")
	}
	return n.Kind == yaml.ScalarNode && !isLeftOut(n) && p.mayHaveBareTag && p.locator().at(p.locator().start(n)) == '!'
}

func (p proofreader) hasColon(key, value *yaml.Node) bool {
	l := p.locator()
	from, to := l.start(key)+len(key.Value), l.start(value)
	return from < to && strings.Contains(l.text[from:to], ":")
}

func isLeftOut(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value == "" }

// isBooleanWord reports whether a node is a word such as on or y, which is read as true or false and not spelt so.
func isBooleanWord(n *yaml.Node) bool {
	if n.Kind != yaml.ScalarNode || n.Style != 0 || isSurelyText(n.Value) {
		return false
	}
	v, _ := Resolve(n.Value)
	b, isBool := v.(bool)
	return isBool && strconv.FormatBool(b) != n.Value
}

var (
	versionKey = lazyregexp.New(`(^|[-_.])(?i:tag|version|revision|release)$|(Tag|Version|Revision|Release)$`)
	// endsInZero matches 1.10 and 2.0. startsWithZero matches 012345, which is too long for a file's mode.
	endsInZero     = lazyregexp.New(`^[0-9]+\.[0-9]*0$`)
	startsWithZero = lazyregexp.New(`^0[0-9]{5,}$`)
)

// IsVersionKey reports whether a key's last word says that its value is a version, in which a last 0 counts.
func IsVersionKey(key string) bool { return versionKey().MatchString(key) }

func misreadNumber(_, key, value *yaml.Node) *report.Fault {
	if value.Kind != yaml.ScalarNode || value.Style != 0 || !strings.HasPrefix(value.Value, "0") && !strings.HasSuffix(value.Value, "0") {
		return nil
	}
	isVersion := key != nil && strings.Contains(value.Value, ".") && endsInZero().MatchString(value.Value) && IsVersionKey(key.Value)
	if !isVersion && (len(value.Value) <= len("00644") || !startsWithZero().MatchString(value.Value)) {
		return nil
	}
	v, _ := Resolve(value.Value)
	return report.Faultf("YAML reads %v as %v; write that, or put it in quotes", report.Data(value.Value), report.Value{V: v})
}
