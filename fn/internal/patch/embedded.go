package patch

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// inString goes on inside the string under a key, which holds a YAML or JSON
// document, and writes the change back in that document's own format.
func (w *walker) inString(text, key string, path tree.Path) (any, *report.Fault) {
	inner := *w
	if d := w.entering; d != nil {
		inner.entering, inner.inJSON = nil, d.MayBeJSON(key)
		v, fault := inner.inDocument(d.current, false, &d.drafts, path)
		d.current = v
		return text, fault
	}
	doc, fault := manifest.ReadEmbedded(text)
	if fault != nil {
		return nil, fault
	}
	if !doc.IsEmpty() && tree.IsScalar(doc.Value) {
		return nil, report.Faultf("is a string that holds no YAML or JSON map or list, so the path cannot go on to %q; in a key, / is written ~1", path[0])
	}
	inner.inJSON = doc.MayBeJSON(key)
	v, fault := inner.inDocument(doc.Value, doc.IsEmpty(), &drafts{}, path)
	if fault != nil || tree.Same(v, doc.Value) {
		return text, fault
	}
	return doc.Rewrite(v, key)
}

func (w *walker) inDocument(document any, isEmpty bool, d *drafts, path tree.Path) (any, *report.Fault) {
	inner := *w
	inner.do, inner.drafts, inner.embedded = w.onPlain, d, true
	name, isTransfer := strings.CutPrefix(w.op.Op, withinString)
	if isTransfer {
		return w.transferIn(document, name, path)
	}
	v := document
	for i := 1; i < len(path); i++ {
		v = d.child(v, path[i-1])
		text, retag, isTagged := manifest.Untag(v)
		if isTagged {
			return w.inTagged(document, path[:i], text, retag, path[i:])
		}
	}
	if !isEmpty {
		return inner.descend(place{value: document}, "", path)
	}
	inner.op.CreateParents = w.op.CreateParents || len(path) == 1
	return inner.absent(place{}, "", path, func() (*report.Fault, bool) { return report.Faultf("is an empty string"), false })
}

// inTagged goes on inside a tagged string of a document, which keeps its tag.
func (w *walker) inTagged(document any, at tree.Path, text string, retag func(string) any, rest tree.Path) (any, *report.Fault) {
	patcher := Patcher{Value: document}
	fault := patcher.run(Operation{Op: "replace"}, at, func(place) (any, *report.Fault) {
		v, fault := w.inString(text, "", rest)
		changed, _ := v.(string)
		return retag(changed), fault
	})
	return patcher.Value, fault
}

// transferIn does a move or a copy on the values of a document as they are written.
func (w *walker) transferIn(document any, name string, path tree.Path) (any, *report.Fault) {
	op, patcher := w.op, Patcher{Value: document}
	op.Op, op.From, op.Path = name, op.From[len(op.Path)-len(path):], path
	if op.Was != nil {
		op.Was = func(t *kube.Type, written any) any {
			old := manifest.Plain(written)
			was := w.op.Was(t, old)
			if tree.Equal(old, was) {
				return written
			}
			return was
		}
	}
	if fault := patcher.Apply(op); fault != nil {
		return nil, withheld(fault)
	}
	*w.op.overwritten = append(*w.op.overwritten, patcher.Overwritten...)
	return patcher.Value, nil
}

// withheld marks a fault's cause as data, since it may name the keys of a document in a Secret.
func withheld(fault *report.Fault) *report.Fault {
	marked := *fault
	marked.Args = slices.Clone(fault.Args)
	for i, arg := range marked.Args {
		switch arg := arg.(type) {
		case string:
			marked.Args[i] = report.Data(arg)
		case *report.Fault:
			marked.Args[i] = withheld(arg)
		}
	}
	return &marked
}

// onPlain does the walker's action on an ordinary value, and keeps the spelling of what it leaves alone.
func (w *walker) onPlain(at place) (any, *report.Fault) {
	written := at.value
	at.value = manifest.Plain(written)
	v, fault := w.do(at)
	writes := w.adds() || w.op.Op == "replace"
	if fault == nil && writes && w.op.Spelt != nil {
		return manifest.Respell(manifest.Plain(v), w.op.Spelt, w.inJSON), nil // an outer document has no say
	}
	leftAlone := tree.Same(v, at.value) && (!writes || !tree.IsScalar(v))
	if fault == nil && (leftAlone || manifest.Spells(written, v)) {
		return written, nil
	}
	_, retag, isTagged := manifest.Untag(written)
	text, isString := v.(string)
	if isString && isTagged && w.op.Op == "substitute" {
		return retag(text), fault
	}
	return v, fault
}
