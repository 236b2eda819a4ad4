package krm

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Object is an object and the place where it was read.
type Object struct {
	Value tree.Map
	Ref   report.Ref

	doc  *manifest.Document
	path tree.Path
}

// At returns the object at a path in a document.
func At(doc *manifest.Document, path ...string) Object {
	v, _ := tree.Path(path).Lookup(doc.Value)
	m, _ := v.(tree.Map)
	return Object{m, manifest.RefOf(m), doc, path}
}

// NewObject returns an object that a mutation has created. Its position is that of the mutation.
func NewObject(value tree.Map, owner Object, mutation tree.Path) Object {
	return Object{value, manifest.RefOf(value), owner.doc, owner.path.Child(mutation...)}
}

// Objects returns the object that a document holds, or the members of its list.
func Objects(doc *manifest.Document) []Object {
	if doc.Value == nil {
		return nil
	}
	return At(doc).members()
}

// ReadObjects returns the objects of every document in a file.
func ReadObjects(file manifest.File) ([]Object, error) {
	docs, err := manifest.Objects(file)
	var objects []Object
	for _, doc := range docs {
		objects = append(objects, Objects(doc)...)
	}
	return objects, err
}

func (o Object) members() []Object {
	if !manifest.IsList(o.Value) {
		return []Object{o}
	}
	var all []Object
	for i := range tree.At[[]any](o.Value, "items") {
		all = append(all, o.Member(i).members()...)
	}
	return all
}

// Member returns one of a list's items.
func (o Object) Member(i int) Object {
	return At(o.doc, o.path.Child("items", strconv.Itoa(i))...)
}

// Position returns the file and line of a path in the object.
func (o Object) Position(path ...string) manifest.Position {
	return o.doc.PositionOf(o.path.Child(path...))
}

// Repeats returns the keys that the object gives again with another value.
func (o Object) Repeats() []manifest.Repeat {
	return o.doc.Repeats[o.path.String()]
}

// Spelling returns the scalar at a path in the object as it was written.
func (o Object) Spelling(path tree.Path) (string, bool) { return o.doc.Spelling(o.path.Child(path...)) }

// MisreadNumber returns the first version or id under a path in the object that YAML changes, or nil. See manifest.Document.
func (o Object) MisreadNumber(path tree.Path, key string) *report.Fault {
	return o.doc.MisreadNumber(o.path.Child(path...), key)
}

// Spelt returns the value at a path in the object as an embedded document would hold it. See manifest.Document.
func (o Object) Spelt(path tree.Path) any { return o.doc.Spelt(o.path.Child(path...)) }

// checkMisread refuses the keys and values that YAML drops or changes. convoy's values may be a chart's.
func (o Object) checkMisread() (results report.Results) {
	group, _ := o.Ref.GroupVersion()
	for _, fault := range o.doc.Misread(o.path) {
		if group != schema.ConvoyGroup || !slices.Contains(fault.Path, "values") {
			results = append(results, o.Errorf(fault.Path, "%v", fault.Cause()))
		}
	}
	return results
}

// Result returns a result that refers to the object.
func (o Object) Result(severity report.Severity, message string) report.Result {
	r := report.Result{Severity: severity, Message: message, Ref: o.Ref}
	r.File, r.Index = Origin(o.Value)
	return r
}

// Errorf returns an error at a path in the object, with its file and line.
func (o Object) Errorf(path tree.Path, format string, args ...any) report.Result {
	position := o.Position(path...)
	parts := []string{position.String()}
	if o.Ref.Kind != "" {
		parts = append(parts, strings.TrimSuffix(o.Ref.String(), "/"))
	}
	if len(path) > 0 {
		parts = append(parts, o.describe(path))
	}
	r := o.Result(report.Error, strings.Join(append(parts, fmt.Sprintf(format, args...)), ": "))
	r.Field, r.Line = path.String(), position.Line
	return r
}

// describe spells a path in a config as its author would: mutations[2].target,
// followed by the name of that mutation or gate if it has one.
func (o Object) describe(path tree.Path) string {
	var text strings.Builder
	var name string
	for i, token := range path {
		if parent, _ := path[:i].Lookup(o.Value); tree.At[[]any](parent) == nil {
			text.WriteString("." + token)
			continue
		}
		text.WriteString("[" + token + "]")
		element, _ := path[:i+1].Lookup(o.Value)
		if name == "" && tree.At[string](element, "name") != "" {
			name = " (" + tree.At[string](element, "name") + ")"
		}
	}
	return strings.TrimPrefix(text.String(), ".") + name
}

// Check returns an error unless the object has the header that Kubernetes needs.
func (o Object) Check() report.Results {
	problem := o.headerProblem()
	if problem == "" {
		return nil
	}
	r := o.Errorf(nil, "%s", problem)
	r.Topic = problem
	return report.Results{r}
}

// IsSound reports whether Check has nothing to say.
func (o Object) IsSound() bool { return o.headerProblem() == "" }

func (o Object) headerProblem() string {
	name := tree.Get(o.Value, "metadata", "name")
	switch {
	case o.Value == nil:
		v, _ := o.path.Lookup(o.doc.Value)
		return "this is " + schema.Describe(v) + ", not a Kubernetes object"
	case o.Ref.Kind == "":
		return "this is not a Kubernetes object: it has no kind" + schema.Suggest("kind", tree.Keys(o.Value))
	case o.Ref.APIVersion == "":
		return "the object has no apiVersion"
	case name != nil && tree.At[string](name) == "" && name != "":
		return "metadata.name is " + schema.Describe(name) + ": put it in quotes"
	case o.Ref.Name == "" && !strings.HasPrefix(o.Ref.APIVersion, "kustomize.config.k8s.io/"):
		return "the object has neither metadata.name nor metadata.generateName"
	}
	return ""
}

// Decode reads the object strictly into one of package schema's types.
func (o Object) Decode(into any) report.Results {
	results := o.checkMisread()
	for _, p := range schema.Decode(o.Value, into) {
		results = append(results, o.Errorf(p.Path, "%s", p.Message))
		results[len(results)-1].Unread = p.Unread
	}
	return results
}

// withoutControllerFields leaves out what only convoy's controller reads: the
// top-level fields given, and any field of spec that is not ours or a near miss.
func (o Object) withoutControllerFields(ours []string, topLevel ...string) Object {
	if group, _ := o.Ref.GroupVersion(); group != schema.ConvoyGroup {
		return o
	}
	o.Value = maps.Clone(o.Value)
	maps.DeleteFunc(o.Value, func(key string, _ any) bool { return slices.Contains(topLevel, key) })
	if spec, ok := o.Value["spec"].(tree.Map); ok {
		spec = maps.Clone(spec)
		maps.DeleteFunc(spec, func(key string, v any) bool {
			switch key {
			case "source":
				return tree.Get(v, "git") == nil
			case "values":
				return tree.At[tree.Map](v) == nil
			}
			return !slices.Contains(ours, key) && schema.Nearest(key, ours) == ""
		})
		o.Value["spec"] = spec
	}
	return o
}
