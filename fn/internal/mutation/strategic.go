package mutation

import (
	"context"
	"regexp"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

var (
	ourAction = regexp.MustCompile(`\{\{-?\s*\.(cluster|self|object|item)\.`)
	// usesObject matches any template whose output may differ from object to object.
	usesObject = regexp.MustCompile(`object|item|[{(\s][.$][\s})|]`)
)

// patchDocument is one document of a strategic merge patch.
type patchDocument struct {
	// header is what the document says of its object. It is not known, and the
	// document may be several, if it comes from a template that uses the object.
	header  report.Ref
	varies  bool
	get     func(s *scope, base tree.Map) ([]any, *report.Fault)
	privacy report.Privacy
}

// strategicMerge returns the main rule with a step for each document, or, if
// there is no target, a rule for each document that chooses its own objects.
func (c *compiler) strategicMerge(ctx context.Context, main *rule) (rules []*rule) {
	var docs []patchDocument
	for _, t := range c.texts(ctx) {
		switch {
		case c.Template == nil && ourAction.MatchString(t.Text):
			c.failf(t.path, "this looks like a template: set template: true to run it, or template: false to keep its {{ }} as text")
		case c.Template != nil && *c.Template:
			docs = append(docs, c.templatedDocuments(t)...)
		default:
			docs = append(docs, c.plainDocuments(t)...)
		}
	}
	// A container's name chooses it, as it would in the list that holds it.
	main.choosy = c.At == "containers" && len(docs) > 0
	for _, doc := range docs {
		if c.Target != nil || c.At != "" {
			main.steps = append(main.steps, doc.step(false))
			continue
		}
		r := *main
		r.target, r.steps, r.choosy, r.privacy = headerTarget(doc.header), []step{doc.step(doc.varies)}, doc.varies, doc.privacy
		rules = append(rules, &r)
	}
	if c.Target != nil || c.At != "" {
		return []*rule{main}
	}
	return rules
}

func (c *compiler) plainDocuments(t text) (docs []patchDocument) {
	parsed, err := manifest.Documents(t.File)
	if err != nil {
		c.fail(t, err)
	}
	for _, doc := range parsed {
		if c.admitDocument(t, doc.Value) {
			patches := []any{doc.Value}
			docs = append(docs, patchDocument{header: headerOf(doc.Value), privacy: t.Privacy,
				get: func(*scope, tree.Map) ([]any, *report.Fault) { return patches, nil }})
		}
	}
	return docs
}

func (c *compiler) templatedDocuments(t text) (docs []patchDocument) {
	template, fault := expr.ParseTemplate(t.Text, c.names)
	if fault != nil {
		c.fail(t, fault)
		return nil
	}
	if c.Target != nil || c.At != "" || c.options.Partial || usesObject.MatchString(t.Text) {
		return []patchDocument{{varies: true, privacy: t.Privacy, get: func(s *scope, base tree.Map) ([]any, *report.Fault) {
			return s.documents(template, base)
		}}}
	}
	// The output is the same for all objects, so each document's header is known now.
	var untyped []any
	out, fault := template.Execute(c.sources.Context)
	if fault == nil {
		anyKind, _ := schema.ForKind("", "")
		untyped, fault = out.Documents(anyKind, nil)
	}
	if fault != nil {
		c.fail(t, fault)
	}
	for i, doc := range untyped {
		if c.admitDocument(t, doc) {
			docs = append(docs, patchDocument{header: headerOf(doc), privacy: t.Privacy, get: func(s *scope, base tree.Map) ([]any, *report.Fault) {
				s.warnOfMissing(out)
				typed, fault := out.Document(i, s.site.typ, base)
				return []any{typed}, fault
			}})
		}
	}
	return docs
}

func (c *compiler) admitDocument(t text, doc any) bool {
	patch, isMap := doc.(tree.Map)
	header := headerOf(doc)
	switch {
	case !isMap && tree.IsScalar(doc):
		c.fail(t, report.Faultf("a patch is a map, not %v; to read a file, use from", report.Words(schema.Describe(doc))))
	case !isMap:
		c.fail(t, report.Faultf("a patch is a map, not a list; a list of operations is a jsonPatch"))
	case c.Target != nil && c.At == "" && header.Kind == "" && len(patch) > 0 && len(withoutHeader(patch)) == 0:
		c.warnf(t.path, "this patch changes nothing, since with a target its name and namespace are ignored; set those with a jsonPatch")
	}
	return len(patch) > 0
}

func headerOf(doc any) report.Ref {
	ref := manifest.RefOf(doc)
	if name := tree.Get(doc, "metadata", "name"); name != nil {
		ref.Name = tree.Text(name)
	} else {
		ref.Name = ""
	}
	return ref
}

// withoutHeader leaves out the four fields that can only choose objects.
func withoutHeader(patch tree.Map) tree.Map {
	metadata, _ := patch["metadata"].(tree.Map)
	if !slices.ContainsFunc([]any{patch["apiVersion"], patch["kind"], metadata["name"], metadata["namespace"]}, func(v any) bool { return v != nil }) {
		return patch
	}
	patch = tree.Without(tree.Without(patch, "apiVersion"), "kind")
	if metadata != nil {
		if patch["metadata"] = tree.Without(tree.Without(metadata, "name"), "namespace"); len(patch["metadata"].(tree.Map)) == 0 {
			delete(patch, "metadata")
		}
	}
	return patch
}

// withHeader gives a patch the object's own header, which a $patch: replace at
// the top or on metadata would otherwise remove.
func withHeader(patch, object tree.Map) tree.Map {
	whole := patch["$patch"] == "replace"
	if !whole && tree.Get(patch, "metadata", "$patch") != "replace" {
		return patch
	}
	for _, path := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		if v := tree.Get(object, path...); v != nil {
			patch = tree.With(patch, v, path...)
		}
	}
	return patch
}

// step merges the document. byHeader makes it first see if the object is its own.
func (d patchDocument) step(byHeader bool) step {
	return step{privacy: d.privacy, apply: func(s *scope, value tree.Map) (tree.Map, *report.Fault) {
		patches, fault := d.get(s, value)
		s.applied = s.applied || len(patches) == 0
		for _, patch := range patches {
			m, isMap := patch.(tree.Map)
			switch {
			case fault != nil || value == nil,
				byHeader && !headerTarget(headerOf(m)).matchesRef(s.ref, s.earlierNames),
				s.rule.at == "containers" && m["name"] != nil && !tree.Equal(m["name"], value["name"]):
				continue
			case isMap && s.rule.at == "":
				patch = withHeader(withoutHeader(m), value)
			}
			s.applied = true
			value, fault = s.merge(value, patch, true, false)
		}
		return value, fault
	}}
}
