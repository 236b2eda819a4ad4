package patch

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// withinString is the Op of a walker that carries a move or a copy to the
// string that holds both of its ends.
const withinString = "within "

// Edit is Apply for an object whose strings may hold documents. A path goes on
// through base64, and a move or a copy within a document keeps its spelling.
func (p *Patcher) Edit(op Operation) *report.Fault {
	var encoded []encodedFile
	for _, path := range []tree.Path{op.From, op.Path} {
		if !p.entersBase64(path) || len(encoded) > 0 && slices.Equal(encoded[0].path, path[:2]) {
			continue
		}
		text := tree.At[string](p.Value, path[:2]...)
		data, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return report.Faultf("the path goes on inside this value, which is not base64").Under(path[:2]...)
		}
		encoded = append(encoded, encodedFile{path[:2], text, string(data)})
		p.store(path[:2], string(data))
	}
	var fault *report.Fault
	if p.staysInString(op) {
		op.Op = withinString + op.Op
		fault = p.run(op, op.Path, nil)
	} else {
		fault = p.Apply(op)
	}
	for _, file := range encoded {
		text, isString := tree.Get(p.Value, file.path...).(string)
		switch {
		case text == file.decoded && isString:
			p.store(file.path, file.text)
		case isString:
			p.store(file.path, base64.StdEncoding.EncodeToString([]byte(text)))
		}
	}
	return fault
}

// encodedFile is a value in base64 that stands decoded in its object during one operation.
type encodedFile struct {
	path          tree.Path
	text, decoded string
}

func (p *Patcher) entersBase64(path tree.Path) bool {
	if len(path) < 3 {
		return false
	}
	_, isString := tree.Get(p.Value, path[:2]...).(string)
	return isString && (path[0] == "data" && p.Type.Named("Secret") || path[0] == "binaryData" && p.Type.Named("ConfigMap"))
}

func (p *Patcher) store(path tree.Path, text string) {
	p.Share()
	p.Value = tree.With(p.Value.(tree.Map), text, path...)
}

// staysInString reports whether op is a move or a copy with both ends inside one string.
func (p *Patcher) staysInString(op Operation) bool {
	for i := 0; i+1 < min(len(op.From), len(op.Path)) && op.From[i] == op.Path[i]; i++ {
		v, _ := op.Path[:i+1].Lookup(p.Value)
		if _, isString := v.(string); isString {
			return true
		}
	}
	return false
}

// inString goes on inside the string under a key, which holds a YAML or JSON
// document, and writes the change back in that document's own format.
func (w *walker) inString(text, key string, path tree.Path) (any, *report.Fault) {
	doc, fault := manifest.ReadEmbedded(text)
	if fault != nil {
		return nil, fault
	}
	if !doc.IsEmpty() && tree.IsScalar(doc.Value) {
		return nil, report.Faultf("is a string that holds no YAML or JSON map or list, so the path cannot go on to %q; in a key, / is written ~1", path[0])
	}
	v, fault := w.inDocument(doc, path)
	if fault != nil || tree.Same(v, doc.Value) {
		return text, fault
	}
	return doc.Rewrite(v, key)
}

func (w *walker) inDocument(doc *manifest.Embedded, path tree.Path) (any, *report.Fault) {
	inner := *w
	inner.do, inner.drafts, inner.embedded = w.onPlain, &drafts{}, true
	name, isTransfer := strings.CutPrefix(w.op.Op, withinString)
	if isTransfer {
		return w.transferIn(doc.Value, name, path)
	}
	if !doc.IsEmpty() {
		return inner.descend(place{value: doc.Value}, "", path)
	}
	inner.op.CreateParents = w.op.CreateParents || len(path) == 1
	return inner.absent(place{}, "", path, func() (*report.Fault, bool) { return report.Faultf("is an empty string"), false })
}

// transferIn does a move or a copy on the values of a document as they are written.
func (w *walker) transferIn(document any, name string, path tree.Path) (any, *report.Fault) {
	op, patcher := w.op, Patcher{Value: document}
	op.Op, op.From, op.Path = name, op.From[len(op.Path)-len(path):], path
	if op.Was != nil {
		op.Was = func(t *schema.Type, written any) any {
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
	leftAlone := tree.Same(v, at.value) && (!writes || !tree.IsScalar(v))
	if fault == nil && (leftAlone || manifest.Spells(written, v)) {
		return written, nil
	}
	return v, fault
}
