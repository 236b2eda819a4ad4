package manifest

import (
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Repeat is a key that an object gives again, with another value.
type Repeat struct {
	Position
	// Path leads from the object to the map that holds the key.
	Path tree.Path
	Key  string
}

func (d *decoder) noteRepeat(key *yaml.Node, differs bool) {
	if d.repeats == nil {
		d.repeats, d.hasRepeats = map[*yaml.Node]bool{}, true
	}
	d.repeats[key] = differs
}

// sortRepeats goes through the repeated keys under a node. It lists in Repeats
// those that a Release may allow, and returns an error for the first that none may.
func (d *Document) sortRepeats(repeats map[*yaml.Node]bool, n *yaml.Node, path tree.Path) *Error {
	for i := range entryCount(n) {
		key, value := entryNodes(n, i)
		token := strconv.Itoa(i)
		if key != nil {
			token = key.Value
		}
		if differs, repeated := repeats[key]; repeated {
			if err := d.sortRepeat(key, path, differs); err != nil {
				return err
			}
		}
		if err := d.sortRepeats(repeats, value, append(path, token)); err != nil {
			return err
		}
	}
	return nil
}

func (d *Document) sortRepeat(key *yaml.Node, path tree.Path, differs bool) *Error {
	object, inside := d.Value, path
	for IsList(object) && len(inside) >= 2 && inside[0] == "items" {
		object, _ = inside[:2].Lookup(object)
		inside = inside[2:]
	}
	ref, fault := RefOf(object), report.Faultf("the key %q is given twice", key.Value).Under(inside...)
	group, _ := ref.GroupVersion()
	switch {
	case len(inside) == 0 && (key.Value == "apiVersion" || key.Value == "kind"):
		fault = report.Faultf("the key %q is given twice, as when two objects have no --- between them", key.Value)
	case len(inside) == 0, d.dialect == config, IsList(object) && inside[0] == "functionConfig":
	case group == schema.Group, group == schema.ConvoyGroup:
	case differs:
		if d.Repeats == nil {
			d.Repeats = map[string][]Repeat{}
		}
		owner := path[:len(path)-len(inside)].String()
		d.Repeats[owner] = append(d.Repeats[owner], Repeat{d.positionOf(key), inside.Child(), key.Value})
		return nil
	default:
		return nil
	}
	return &Error{Position: d.positionOf(key), Object: ref, Fault: fault}
}

// lastEntries returns the index of each key's last entry in a map, or nil if the document repeats no key.
func (w *writer) lastEntries(n *yaml.Node) map[string]int {
	if !w.doc.hasRepeats {
		return nil
	}
	last := map[string]int{}
	for i := range entryCount(n) {
		key, _ := entryNodes(n, i)
		last[w.decoder().key(key)] = i
	}
	return last
}
