package manifest

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Change is one edit of an embedded document. A change can wait, to be written
// with others, if that gives the same text as writing each in its turn.
type Change struct {
	Kind ChangeKind
	// Path holds map keys and list indexes, as the earlier changes left them.
	Path  []any
	Value any
}

// ChangeKind is what a change does to the entry at its path.
type ChangeKind int

// The kinds of change. Append puts a new entry at the end of a map or list.
const (
	Replace ChangeKind = iota
	Append
	Remove
)

// pending is what the waiting changes did to one map or list.
type pending struct {
	// touched holds the keys, and the indexes in the source, of the entries that were changed.
	touched map[any]bool
	// added holds a map's new keys in order. from holds the index in the source of each element of a list, or -1.
	added []string
	from  []int
	size  int
	grew  bool
	// shrankWithin is set by a removal at any depth. The comments that it leaves may pass to an outer entry.
	shrankWithin bool
}

func (s *spelling) pendingIn(n *yaml.Node) *pending {
	p := s.pending[n]
	if p != nil {
		return p
	}
	p = &pending{touched: map[any]bool{}, size: entryCount(n)}
	if n.Kind == yaml.SequenceNode {
		for i := range n.Content {
			p.from = append(p.from, i)
		}
	}
	s.pending[n] = p
	return p
}

// planned returns the changes in a map or list, if several wait in its document.
func (s *spelling) planned(n *yaml.Node) *pending {
	if s == nil || s.waiting < 2 {
		return nil
	}
	return s.pending[n]
}

// entry is the place of a change in the source.
type entry struct {
	parent *yaml.Node
	id     any // a key of pending.touched
	old    any
	above  []*pending // of the parent and all around it
}

// entryAt finds the entry at a path, unless a waiting change has touched the way to it.
func (e *Embedded) entryAt(path []any) (at entry, found bool) {
	at.old = e.Value
	for _, token := range path {
		parent := at.old
		at = entry{parent: e.doc.spelling.origin(parent), id: token, above: at.above}
		if at.parent == nil {
			return at, false
		}
		p := e.doc.spelling.pendingIn(at.parent)
		at.above = append(at.above, p)
		switch token := token.(type) {
		case string:
			at.old = tree.Get(parent, token)
		case int:
			if token == len(p.from) {
				return at, true
			}
			if p.from[token] < 0 {
				return at, false
			}
			at.id, at.old = p.from[token], parent.([]any)[p.from[token]]
		}
		if p.touched[at.id] {
			return at, false
		}
	}
	return at, true
}

// CanWait reports whether a change can be written together with those that wait already.
func (e *Embedded) CanWait(c Change) bool {
	if e.IsEmpty() || e.doc.hasAnchors || e.doc.hasRepeats || e.doc.hasBlocks && !strings.HasSuffix(e.doc.Text, "\n") {
		return false
	}
	at, found := e.entryAt(c.Path)
	if !found {
		return false
	}
	s := e.doc.spelling
	p := s.pendingIn(at.parent)
	if c.Kind == Replace {
		return tree.IsScalar(at.old) && tree.IsScalar(c.Value) && e.isSelfContained(c.Value)
	}
	// Entries that come and go take their layout from their neighbours.
	if at.parent.Style&yaml.FlowStyle != 0 && !e.isEvenJSON() {
		return false
	}
	if c.Kind == Remove {
		inner := s.pending[s.origin(at.old)]
		return !p.grew && p.size > 1 && (inner == nil || !inner.shrankWithin)
	}
	// A removal may take away the example that an indentation or a key's quotes would follow.
	key, isKey := at.id.(string)
	_, knownKey := s.keys[key]
	if p.shrankWithin || s.shrank && (knownKey || isFilled(c.Value)) {
		return false
	}
	return (!isKey || isOrdinaryKey(key)) && e.isSelfContained(c.Value)
}

// Wait records a change that has been made to the value, and that CanWait allowed.
func (e *Embedded) Wait(c Change) {
	at, _ := e.entryAt(c.Path)
	s := e.doc.spelling
	p := s.pendingIn(at.parent)
	s.waiting++
	index, inList := c.Path[len(c.Path)-1].(int)
	if !inList || c.Kind != Append {
		p.touched[at.id] = true
	}
	switch c.Kind {
	case Append:
		p.grew = true
		if inList {
			p.from = append(p.from, -1)
		} else {
			p.added = append(p.added, at.id.(string))
		}
	case Remove:
		s.shrank = true
		for _, outer := range at.above {
			outer.shrankWithin = true
		}
		p.size--
		if inList {
			p.from = slices.Delete(p.from, index, index+1)
		}
	}
}

// isSelfContained reports whether a value is written the same whatever else has changed.
func (e *Embedded) isSelfContained(v any) bool {
	contained := true
	tree.Walk(v, func(v any) {
		text, _ := v.(string)
		contained = contained && printable(text, "") && !e.doc.spelling.bare[text]
		for key := range tree.At[tree.Map](v) {
			contained = contained && isOrdinaryKey(key)
		}
	})
	return contained
}

func isOrdinaryKey(key string) bool { return !needsQuotes(key, true) && len(key) < longestKey/2 }

var tightColon = lazyregexp.New(`":\S`)

// isEvenJSON reports whether the document is JSON with a space after every colon, or after none.
func (e *Embedded) isEvenJSON() bool {
	if e.evenJSON == nil {
		mixed := strings.Contains(e.doc.Text, `": `) && tightColon().MatchString(e.doc.Text)
		even := e.doc.isJSON && !mixed
		e.evenJSON = &even
	}
	return *e.evenJSON
}
