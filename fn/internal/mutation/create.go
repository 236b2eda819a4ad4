package mutation

import (
	"context"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// newObject is an object that a create has given, and that has yet to join the others.
type newObject struct {
	value tree.Map
	// write gives its text, for the value that it has in the end.
	write func(tree.Map, manifest.Quoting) string
	// secret is set if any of its values may be a Secret's, and hidden if its name may.
	secret, hidden bool
}

// create returns steps that change nothing, and leave new objects in their scope.
func (c *compiler) create(ctx context.Context) (steps []step) {
	for _, t := range c.texts(ctx) {
		var give func(*scope) ([]newObject, *report.Fault)
		if c.Template != nil && *c.Template {
			give = c.templatedObjects(t)
		} else {
			give = c.writtenObjects(t)
		}
		steps = append(steps, step{privacy: t.Privacy, apply: func(s *scope, value tree.Map) (tree.Map, *report.Fault) {
			objects, fault := give(s)
			for _, o := range objects {
				if fault == nil {
					fault = s.propose(o, t)
				}
			}
			return value, fault
		}})
	}
	return steps
}

func (c *compiler) writtenObjects(t text) func(*scope) ([]newObject, *report.Fault) {
	docs, err := manifest.Documents(t.File)
	if c.refuseUnmarkedTemplate(t) {
		return nil
	}
	if err != nil {
		c.fail(t, err)
	}
	var objects []newObject
	for _, doc := range docs {
		given, fault := objectsOf(doc.Value, func(v tree.Map, quoting manifest.Quoting) string { return doc.WithQuoting(quoting).Standalone(v) })
		if fault != nil {
			c.fail(t, report.Faultf("line %d: %v", doc.Line, fault))
		}
		objects = append(objects, given...)
	}
	return func(*scope) ([]newObject, *report.Fault) { return objects, nil }
}

func (c *compiler) templatedObjects(t text) func(*scope) ([]newObject, *report.Fault) {
	template, fault := c.parseTemplate(t.Text)
	if fault != nil {
		c.fail(t, fault)
	}
	return func(s *scope) ([]newObject, *report.Fault) {
		out, fault := s.execute(template)
		if fault != nil {
			return nil, fault
		}
		return s.objectsIn(out)
	}
}

// objectsIn reads a template's output twice: for the kind of each object, and then with that kind's types.
func (s *scope) objectsIn(out expr.Output) (objects []newObject, fault *report.Fault) {
	anyKind, _ := kube.ForKind("", "")
	untyped, fault := out.Documents(kube.Shape{Builtin: anyKind}, nil)
	for i := 0; i < len(untyped) && fault == nil; i++ {
		var doc any
		var given []newObject
		doc, fault = out.Document(i, s.pass.ShapeOf(manifest.RefOf(untyped[i])), nil)
		if fault == nil && len(tree.At[tree.Map](doc)) > 0 {
			given, fault = objectsOf(doc, func(v tree.Map, quoting manifest.Quoting) string { return out.Standalone(i, v, quoting) })
		}
		objects = append(objects, given...)
	}
	return objects, fault
}

// objectsOf returns the object that a document holds, or the members of its list.
func objectsOf(doc any, write func(tree.Map, manifest.Quoting) string) (objects []newObject, fault *report.Fault) {
	if manifest.IsList(doc) {
		for _, item := range tree.At[[]any](doc, "items") {
			members, fault := objectsOf(item, func(v tree.Map, _ manifest.Quoting) string { return manifest.Encode(v) })
			if fault != nil {
				return nil, fault
			}
			objects = append(objects, members...)
		}
		return objects, nil
	}
	object, isMap := doc.(tree.Map)
	ref := manifest.RefOf(doc)
	switch {
	case !isMap:
		return nil, report.Faultf("a new object is a map, not %v; to read a file, use from", report.Words(schema.Describe(doc)))
	case ref.APIVersion == "" || ref.Kind == "" || ref.Name == "":
		return nil, report.Faultf("a new object needs apiVersion, kind and metadata.name, each a string")
	case krm.IsOurs(ref) || krm.IsKptfile(ref):
		return nil, report.Faultf("a %v configures the run, so a mutation cannot add one", ref.Kind)
	}
	return []newObject{{value: object, write: write}}, nil
}

// propose gives a new object its match's namespace if it needs one, and counts it against the limits.
func (s *scope) propose(o newObject, from text) *report.Fault {
	ref := manifest.RefOf(o.value)
	if ref.Namespace == "" && s.ref.Namespace != "" && !s.pass.isClusterScoped(ref) {
		o.value = tree.With(o.value, s.ref.Namespace, "metadata", "namespace")
	}
	o.secret = from.Privacy != report.Public || s.sawSecret || s.rule.mayCopy && (holdsSecret(s.value) || s.isTainted())
	isPublic := func(text string) bool {
		return text == s.source.Ref.Name || text == s.source.Ref.Namespace || from.Privacy == report.Public && strings.Contains(from.Text, text)
	}
	o.hidden = o.secret && (!isPublic(ref.Kind) || !isPublic(ref.Name) || !isPublic(ref.Namespace))
	s.proposed = append(s.proposed, o)

	size := tree.Size(o.value, report.MaxObject, report.MaxDepth)
	if size > report.MaxObject {
		return report.Faultf("%v", report.ErrGrown)
	}
	if s.pass.createdObjects.Add(1) > report.MaxCreated || s.pass.createdBytes.Add(int64(size)) > report.MaxInput {
		return report.Faultf("%v", report.ErrCreated)
	}
	return nil
}
