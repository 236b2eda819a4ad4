package mutation

import (
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// shapes works out, once for each kind that needs it, what the Release and the
// input say of how its lists merge.
type shapes struct {
	catalog     *krm.Catalog
	keys        []mergeKey
	definitions []kube.Definition
	known       sync.Map // of func() (kube.Shape, error)
}

type mergeKey struct {
	schema.MergeKey
	path tree.Path
}

func (a *validation) compileShapes(ctx context.Context) {
	a.shapes.catalog = a.sources.Catalog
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
		a.shapes.keys = append(a.shapes.keys, mergeKey{key, path})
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
	before := len(a.shapes.definitions)
	for _, doc := range docs {
		for _, o := range krm.Objects(doc) {
			a.shapes.definitions = append(a.shapes.definitions, kube.Definitions(o.Value)...)
		}
	}
	if len(a.shapes.definitions) == before {
		a.fail(t, report.Faultf("this holds no CRD, and no OpenAPI definition with an x-kubernetes-group-version-kind"))
	}
}

// of returns the declared part of a kind's shape.
func (s *shapes) of(ref report.Ref) (kube.Shape, error) {
	ref.Name, ref.Namespace = "", ""
	get, ok := s.known.Load(ref)
	if !ok {
		get, _ = s.known.LoadOrStore(ref, sync.OnceValues(func() (kube.Shape, error) { return s.read(ref) }))
	}
	return get.(func() (kube.Shape, error))()
}

func (s *shapes) read(ref report.Ref) (shape kube.Shape, err error) {
	group, _ := ref.GroupVersion()
	for _, key := range s.keys {
		if key.Kind == ref.Kind && (key.Group == "" || key.Group == group || key.Group == "core" && group == "") {
			shape.Declared[0] = shape.Declared[0].WithList(key.path, key.Keys)
		}
	}
	if _, builtin := kube.ForKind(ref.APIVersion, ref.Kind); builtin {
		return shape, nil
	}
	shape.Declared[1] = typeIn(s.definitions, ref)
	crds, err := s.catalog.OfKind("CustomResourceDefinition", group, ref.Kind)
	for _, crd := range crds {
		if shape.Declared[2] == nil {
			shape.Declared[2] = typeIn(kube.Definitions(crd.Value), ref)
		}
	}
	return shape, err
}

func typeIn(definitions []kube.Definition, ref report.Ref) *kube.Type {
	i := slices.IndexFunc(definitions, func(d kube.Definition) bool { return d.APIVersion == ref.APIVersion && d.Kind == ref.Kind })
	if i < 0 {
		return nil
	}
	return definitions[i].Type()
}

// ShapeOf is for manifest.Quoting. A CRD that cannot be read is reported as an item.
func (p *Program) ShapeOf(ref report.Ref) kube.Shape {
	shape, _ := p.shapes.of(ref)
	shape.Builtin, _ = kube.ForKind(ref.APIVersion, ref.Kind)
	return shape
}

// WasQuoted is for manifest.Quoting.
func (p *Program) WasQuoted(variable string) bool { return slices.Contains(p.quoted, variable) }
