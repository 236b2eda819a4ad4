package mutation

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// declarations are what the Release says of the types of custom resources.
type declarations struct {
	keys        []mergeKey
	definitions []*kube.Definition
}

type mergeKey struct {
	schema.MergeKey
	path tree.Path
}

func (a *validation) compileShapes(ctx context.Context) {
	for i, key := range a.release.Spec.MergeKeys {
		at := tree.Path{"mergeKeys", strconv.Itoa(i)}
		path, err := tree.ParsePath(key.Path)
		switch {
		case err != nil:
			a.failf(at.Child("path"), "%v", err)
		case key.Keys != nil && len(key.Keys) == 0:
			a.failf(at.Child("keys"), "name at least one field")
		case len(path) > 0 && path[len(path)-1] == "*":
			a.failf(at.Child("path"), "the path must end at the list, not at its elements")
		}
		a.declared.keys = append(a.declared.keys, mergeKey{key, path})
	}
	for i, s := range a.release.Spec.Schemas {
		if t, ok := a.read(ctx, s, "schemas", strconv.Itoa(i)); ok {
			a.readSchemas(t)
		}
	}
}

func (a *validation) readSchemas(t text) {
	docs, err := manifest.Documents(t.File)
	if err != nil {
		a.fail(t, err)
		return
	}
	before := len(a.declared.definitions)
	for _, doc := range docs {
		for _, o := range krm.Objects(doc) {
			a.declared.definitions = append(a.declared.definitions, kube.Definitions(o.Value)...)
		}
	}
	if len(a.declared.definitions) == before {
		a.fail(t, report.Faultf("this holds no CRD, and no OpenAPI definition with an x-kubernetes-group-version-kind"))
	}
}

// shapeOf returns the declared part of a kind's shape. It is worked out once for each kind that needs it.
func (p *Pass) shapeOf(ref report.Ref) (kube.Shape, error) {
	ref.Name, ref.Namespace = "", ""
	get, ok := p.shapes.Load(ref)
	if !ok {
		get, _ = p.shapes.LoadOrStore(ref, sync.OnceValues(func() (kube.Shape, error) { return p.readShape(ref) }))
	}
	return get.(func() (kube.Shape, error))()
}

func (p *Pass) readShape(ref report.Ref) (shape kube.Shape, err error) {
	group, _ := ref.GroupVersion()
	for _, key := range p.declared.keys {
		if key.Kind == ref.Kind && (key.Group == "" || key.Group == group || key.Group == "core" && group == "") {
			shape.Declared[0] = shape.Declared[0].WithList(key.path, key.Keys)
		}
	}
	if _, builtin := kube.ForKind(ref.APIVersion, ref.Kind); builtin {
		return shape, nil
	}
	inInput, err := p.catalog.Definitions(group, ref.Kind)
	shape.Declared[1], shape.Declared[2] = definitionIn(p.declared.definitions, ref).Type(), definitionIn(inInput, ref).Type()
	return shape, err
}

// definitionsOf returns the versions of a custom kind: from a CRD that the mutations have
// changed, the Release's schemas and then the input. A CRD that cannot be read is reported as an item.
func (p *Pass) definitionsOf(ref report.Ref) (found []*kube.Definition) {
	group, _ := ref.GroupVersion()
	inInput, _ := p.catalog.Definitions(group, ref.Kind)
	for _, d := range slices.Concat(p.changedDefinitions, p.declared.definitions, inInput) {
		if d.Kind == ref.Kind && strings.HasPrefix(d.APIVersion, group+"/") {
			found = append(found, d)
		}
	}
	return found
}

// redefinesAKind reports whether the subject is a CRD whose spec the mutations have changed or created.
func (s *subject) redefinesAKind() bool {
	return s.ref.Kind == "CustomResourceDefinition" && len(s.steps) > 0 && !tree.Equal(s.steps[0].Before["spec"], s.value["spec"])
}

// noteDefinitions has the checks go by the CRDs as they are now.
func (set *wholeSet) noteDefinitions() {
	set.pass.changedDefinitions = nil
	for _, s := range set.inOrder() {
		if s.redefinesAKind() {
			set.pass.changedDefinitions = append(set.pass.changedDefinitions, kube.Definitions(s.value)...)
		}
	}
}

func definitionIn(definitions []*kube.Definition, ref report.Ref) *kube.Definition {
	i := slices.IndexFunc(definitions, func(d *kube.Definition) bool { return d.APIVersion == ref.APIVersion && d.Kind == ref.Kind })
	if i < 0 {
		return nil
	}
	return definitions[i]
}

// ShapeOf is for manifest.Quoting. A CRD that cannot be read is reported as an item.
func (p *Pass) ShapeOf(ref report.Ref) kube.Shape {
	shape, _ := p.shapeOf(ref)
	shape.Builtin, _ = kube.ForKind(ref.APIVersion, ref.Kind)
	return shape
}

// WasQuoted is for manifest.Quoting.
func (p *Program) WasQuoted(variable string) bool { return slices.Contains(p.quoted, variable) }
