package check

import (
	"encoding/base64"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/merge"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// depth is how much is checked in a part of an object.
type depth uint8

const (
	// typesOnly is for what the server decodes but does not judge, such as a
	// status, and for a pod spec in a custom resource, which an operator completes.
	typesOnly depth = iota
	allRules
)

// walk goes through one object along its built-in type. It does not enter
// a part that is the very value that a known object has there.
type walk struct {
	ref   report.Ref
	depth depth
	// hasSchema is set if a CRD says what the object's fields are.
	hasSchema bool
	// onlyBreaks is set in a part that the server does not judge by our rules.
	onlyBreaks bool
	// relational is set while a rule on several fields runs.
	relational bool
	found      []Finding

	// nodes holds the first nodes of the walk, which saves allocating each.
	nodes [64]node
	used  int
}

var walks = sync.Pool{New: func() any { return new(walk) }}

// newWalk returns a walk that has found nothing. Its caller gives it back by release.
func newWalk(ref report.Ref) *walk {
	w := walks.Get().(*walk)
	w.ref, w.depth, w.used = ref, allRules, 0
	return w
}

func (w *walk) release() {
	clear(w.nodes[:w.used])
	w.found = nil
	walks.Put(w)
}

func (w *walk) keep(n node) *node {
	if w.used == len(w.nodes) {
		return new(n)
	}
	w.nodes[w.used] = n
	w.used++
	return &w.nodes[w.used-1]
}

// value reports whether the node has its type.
func (w *walk) value(n *node, known any, t *kube.Type) bool {
	if tree.IsVariable(n.value) {
		return false
	}
	if !t.Accepts(n.value) {
		var hint report.Words
		if t.Is(kube.String) && tree.IsScalar(n.value) {
			hint = "; put it in quotes"
		}
		n.invalid("must be %v, not %v (%v)%v", report.Words(t.Kind.String()), report.Words(schema.Describe(n.value)), n.shown(), hint)
		return false
	}
	switch n.value.(type) {
	case tree.Map:
		w.fields(n, tree.At[tree.Map](known), t)
	case []any:
		w.elements(n, tree.At[[]any](known), t)
	case nil:
	default:
		return t == nil || tree.HoldsVariable(n.value) || w.scalar(n, t)
	}
	return true
}

// scalar reports whether a value of the right kind is also in its type's format.
func (w *walk) scalar(n *node, t *kube.Type) bool {
	before, text := len(w.found), n.text()
	number, isNumber := n.integer()
	switch {
	case t.Kind == kube.Quantity:
		if _, ok := QuantityOf(n.value); !ok {
			n.invalid("must be a quantity such as 250m, 2, 512Mi or 1G, not %v%v", n.shown(), suggestQuantity(text))
		}
	case t.Format == kube.Int32 && (isNumber && int64(int32(number)) != number), t.Kind == kube.Integer && !isNumber:
		n.invalid("is out of range: %v does not fit the field, whose values end at %d or so", n.shown(), math.MaxInt32)
	case t.Format == kube.Base64:
		if _, err := base64.StdEncoding.DecodeString(text); err != nil {
			n.invalid("must be base64; plain text goes in a Secret's stringData or a ConfigMap's data")
		}
	case t.Format == kube.Time:
		if _, err := time.Parse(time.RFC3339, text); err != nil {
			n.invalid("must be a time such as 2026-01-31T12:00:00Z, not %v", n.shown())
		}
	case t.Enum != nil && w.depth == allRules:
		checkEnum(n, t.Enum, t.Format == kube.NotEmpty)
	}
	return len(w.found) == before
}

func (w *walk) fields(n *node, known tree.Map, t *kube.Type) {
	var own *rules
	if w.depth == allRules || t.Named("ObjectMeta") {
		own = rulesOf(t)
	}
	m, sound := n.value.(tree.Map), true
	var buffer [8]string
	changed := changedKeys(buffer[:0], known, m)
	for _, key := range changed {
		child, field := n.get(key), t.Field(key)
		was, existed := known[key]
		switch {
		case !existed && merge.IsDirective(key):
			child.misplaced("", "this directive was left in the object: only a strategicMergePatch, or merge: strategic, acts on it")
		case t.Is(kube.Struct) && field == nil:
			if child.value != nil || !existed {
				child.misplaced(report.UnknownField, "%v has no such field%v", report.Words(t.Name), suggestField(n, key, t))
			}
		case !w.field(child, was, t, field):
			sound = false
		case own != nil && child.value != nil:
			own.fields[key].check(child, was)
		}
	}
	if own != nil && w.depth == allRules {
		own.checkWhole(n, t, sound)
	}
}

var rolloutPod = tree.Path{"spec", "template", "spec"}

// field checks the value under a key of a map of type t, which gives it the type child.
func (w *walk) field(n *node, known any, t, child *kube.Type) bool {
	depth, onlyBreaks := w.depth, w.onlyBreaks
	switch {
	case n.key == "status" && t.Is(kube.Struct):
		w.depth = typesOnly
	case child == nil && n.key == "spec" && w.ref.Kind == "Rollout" && strings.HasPrefix(w.ref.APIVersion, "argoproj.io/") && slices.Equal(n.path(), rolloutPod):
		// No operator completes this pod spec: it goes into a ReplicaSet as it is.
		child, w.onlyBreaks = kube.PodSpec(), true
	case child == nil && n.key == "metadata" && kube.IsPodSpec(tree.Get(n.parent.value, "spec")):
		// The server takes any labels here, and then refuses the operator's pods.
		child, w.depth, w.onlyBreaks = t.Child("", n.parent.value).Field(n.key), typesOnly, w.hasSchema
	}
	sound := w.value(n, known, child)
	w.depth, w.onlyBreaks = depth, onlyBreaks
	return sound
}

// changedKeys adds, in order, the keys of m whose values are not those of known.
func changedKeys(keys []string, known, m tree.Map) []string {
	for key, v := range m {
		was, present := known[key]
		if !present || !tree.Same(was, v) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func (w *walk) elements(n *node, known []any, t *kube.Type) {
	list := n.list()
	var counterparts tree.Alignment
	if len(known) > 0 && len(known) != len(list) {
		counterparts = tree.Counterparts(known, list, t)
	}
	for i, v := range list {
		var was any
		if counterparts != nil && counterparts[i] >= 0 {
			was = known[counterparts[i]]
		} else if counterparts == nil && i < len(known) {
			was = known[i]
		}
		if v == nil && t.Element().Is(kube.Struct) {
			w.fields(&node{walk: w, value: tree.Map{}, parent: n, index: i + 1}, nil, t.Element())
		} else if !tree.Same(was, v) {
			w.value(n.element(i), was, t.Element())
		}
	}
	if t != nil && t.Distinct != nil && w.depth == allRules && len(list) > 1 {
		checkDistinct(n, t.Distinct)
	}
}

// checkDistinct finds what a server-side apply refuses: two elements with one key.
func checkDistinct(n *node, keys []string) {
	seen := make(map[[3]any]bool, len(n.list()))
	for i, element := range n.list() {
		var identity [3]any
		for k, key := range keys[:min(len(keys), len(identity))] {
			v := element
			if key != "" {
				v = tree.Get(element, key)
			}
			if key == "protocol" && v == nil {
				v = "TCP"
			}
			if tree.IsScalar(v) {
				identity[k] = v
			}
		}
		if seen[identity] && keys[0] == "" {
			n.invalid("holds %v twice, and each may be there once", n.element(i).shown())
		} else if seen[identity] {
			n.invalid("two elements have the same %v (%v), and each needs its own", report.Words(strings.Join(keys, " and ")), report.Value{V: identity[0]})
		}
		seen[identity] = true
	}
}

// suggestField offers the name that this nearly is, the place nearby where the field belongs, or the nearest name.
func suggestField(n *node, key string, t *kube.Type) string {
	near := schema.Suggest(key, t.FieldNames())
	if schema.NearMiss(key, t.FieldNames()) != "" {
		return near
	}
	type place struct {
		path string
		t    *kube.Type
	}
	const levels = 3
	for places, level := []place{{"", t}}, 0; level < levels; level++ {
		var next []place
		for _, p := range places {
			for _, f := range p.t.Fields {
				if f.Name == key {
					return "; it belongs under " + p.path[1:]
				}
				if f.Type.Is(kube.Struct) && f.Name != "status" {
					next = append(next, place{p.path + "/" + f.Name, f.Type})
				}
			}
		}
		places = next
	}
	if t.Named("SecurityContext") && kube.PodSpec().Field("securityContext").Field(key) != nil {
		return "; it belongs in the securityContext of the pod"
	}
	if near != "" || n.parent == nil || len(t.Fields) > 8 {
		return near
	}
	return "; it has " + strings.Join(t.FieldNames(), ", ")
}
