package patch

import (
	"encoding/base64"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// withinString is the Op of a walker that carries a move or a copy to the
// string that holds both of its ends.
const withinString = "within "

// Edit is Apply for an object whose strings may hold documents. A path goes on
// through base64, and a move or a copy within a document keeps its spelling.
func (p *Patcher) Edit(op Operation) *report.Fault {
	if p.startsFile(op) {
		p.store(op.Path[:2], "")
	}
	var encoded []encodedFile
	for _, path := range []tree.Path{op.From, op.Path} {
		if !p.entersBase64(op, path) || len(encoded) > 0 && slices.Equal(encoded[0].path, path[:2]) {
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

// startsFile reports whether an operation is to make a document under a key that a ConfigMap or Secret lacks.
func (p *Patcher) startsFile(op Operation) bool {
	holdsFiles := p.Type.Named("ConfigMap") || p.Type.Named("Secret")
	return holdsFiles && op.CreateParents && len(op.Path) > 2 && p.Type.Field(op.Path[0]).Is(kube.Map) && tree.Get(p.Value, op.Path[:2]...) == nil
}

// encodedFile is a value in base64 that stands decoded in its object during one operation.
type encodedFile struct {
	path          tree.Path
	text, decoded string
}

func (p *Patcher) entersBase64(op Operation, path tree.Path) bool {
	if len(path) < 2 || len(path) == 2 && op.Op != "substitute" {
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
