package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// site is where a mutation starts: the object, or a pod template, pod spec, container or image in it.
type site struct {
	typ *kube.Type
	// pattern is the way there, with * for list elements.
	pattern tree.Path
	// path gives the way there with the elements named, for messages.
	path func() tree.Path
	// objectWith gives the object so far, with a value at the site.
	objectWith func(any) any
	// image is set if the site is an image.
	image *imageItem
}

func rootSite(ref report.Ref) (at site, builtin bool) {
	at.typ, builtin = kube.ForKind(ref.APIVersion, ref.Kind)
	at.path = func() tree.Path { return nil }
	at.objectWith = func(v any) any { return v }
	return at, builtin
}

// field returns the site under a key of the map that s holds.
func (s site) field(m tree.Map, key string) site {
	return site{
		typ: s.typ.Field(key), pattern: s.pattern.Child(key),
		path:       func() tree.Path { return s.path().Child(key) },
		objectWith: func(v any) any { return s.objectWith(tree.With(m, v, key)) },
	}
}

// element returns the site of element i of the list that s holds. done is what became of those before it.
func (s site) element(list, done []any, i int, fields func() []string) site {
	return site{
		typ: s.typ.Element(), pattern: s.pattern.Child("*"),
		path:       func() tree.Path { return s.path().Child(tree.Address(list, i, fields())) },
		objectWith: func(v any) any { return s.objectWith(slices.Concat(done, []any{v}, list[i+1:])) },
	}
}

// within follows the site's pattern from the shape of its object.
func (s site) within(shape kube.Shape) kube.Shape {
	for _, token := range s.pattern {
		if token == "*" {
			shape = shape.Element()
		} else {
			shape = shape.Field(token)
		}
	}
	return shape
}

// visitor changes the value at a site, or returns nil to remove it. The path of
// its fault starts at that site.
type visitor func(site, tree.Map) (tree.Map, *report.Fault)

// visit calls the visitor at each site that an "at" means, and returns the
// object with their results in place. The path of its fault starts at the object.
func visit(object tree.Map, ref report.Ref, at string, do visitor) (tree.Map, *report.Fault) {
	root, builtin := rootSite(ref)
	switch {
	case at == "":
		return do(root, object)
	case ref.Kind == "CustomResourceDefinition":
		return object, nil
	case at == "images":
		return visitImages(root, object, do)
	case at == "podTemplate" && root.typ.Named("Pod"):
		return visitPod(root, object, do)
	}
	w := siteWalker{do: do, builtin: builtin, at: at}
	visited := w.fields(root, object)
	return visited, w.fault
}

// siteNames say, for messages, what an object needs for each "at" to find anything.
var siteNames = map[string]string{"podTemplate": "a pod template", "podSpec": "a pod spec", "containers": "a container", "images": "an image"}

// choosesByName reports whether a name in a strategic merge chooses among the sites of an "at".
func choosesByName(at string) bool { return at == "containers" || at == "images" }

type siteWalker struct {
	do      visitor
	builtin bool
	at      string
	fault   *report.Fault
}

func (w *siteWalker) call(at site, value tree.Map) any {
	if w.fault != nil {
		return value
	}
	result, fault := w.do(at, value)
	switch {
	case fault != nil:
		w.fault = fault.Under(at.path()...)
		return value
	case result == nil:
		return nil
	}
	return result
}

func (w *siteWalker) value(at site, v any) any {
	switch v := v.(type) {
	case []any:
		return w.elements(at, v, w.value)
	case tree.Map:
		if w.at == "podTemplate" && (at.typ.Named("PodTemplateSpec") || !w.builtin && looksLikePodTemplate(v)) {
			at.typ = podTemplateType()
			return w.call(at, v)
		}
		if w.at != "podTemplate" && (at.typ.Named("PodSpec") || !w.builtin && kube.IsPodSpec(v)) {
			at.typ = kube.PodSpec()
			return w.podSpec(at, v)
		}
		return w.fields(at, v)
	}
	return v
}

// fields looks for pod specs in a map. Built-in kinds keep theirs under a few known keys.
func (w *siteWalker) fields(at site, m tree.Map) tree.Map {
	keys := []string{"spec", "template", "jobTemplate"}
	if !w.builtin {
		keys = tree.Keys(m)
	}
	for _, key := range keys {
		if tree.IsScalar(m[key]) || len(at.pattern) == 0 && (key == "metadata" || key == "status") {
			continue
		}
		m = put(m, key, w.value(at.field(m, key), m[key]))
	}
	return m
}

func put(m tree.Map, key string, v any) tree.Map {
	switch {
	case tree.Same(v, m[key]):
		return m
	case v == nil:
		return tree.Without(m, key)
	}
	return tree.With(m, v, key)
}

func (w *siteWalker) elements(at site, list []any, each func(site, any) any) []any {
	var identified []string
	fields := func() []string {
		if identified == nil {
			identified = tree.Identify(at.typ, list)
		}
		return identified
	}
	results := make([]any, 0, len(list))
	for i, element := range list {
		if !tree.IsScalar(element) {
			element = each(at.element(list, results, i, fields), element)
			if element == nil {
				continue
			}
		}
		results = append(results, element)
	}
	if slices.EqualFunc(list, results, tree.Same) {
		return list
	}
	return results
}

func (w *siteWalker) podSpec(at site, spec tree.Map) any {
	if w.at == "podSpec" {
		return w.call(at, spec)
	}
	for _, key := range []string{"initContainers", "containers", "ephemeralContainers"} {
		if list, ok := spec[key].([]any); ok {
			spec = put(spec, key, w.elements(at.field(spec, key), list, func(at site, v any) any {
				if container, ok := v.(tree.Map); ok {
					return w.call(at, container)
				}
				return v
			}))
		}
	}
	return spec
}
