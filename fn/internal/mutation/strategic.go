package mutation

import (
	"cmp"
	"context"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// patchDocument is one document of a strategic merge patch.
type patchDocument struct {
	// header is what the document says of its object. It is not known, and the
	// document may be several, if it comes from a template that uses the object.
	header report.Ref
	varies bool
	// container is the name that a written document gives, under at: containers or images.
	container string
	get       func(s *scope, base tree.Map) ([]any, *report.Fault)
	privacy   report.Privacy
	reach     []tree.Path
}

// strategicMerge returns the main rule with a step for each document, or, if
// there is no target, a rule for each document that chooses its own objects.
func (c *compiler) strategicMerge(ctx context.Context, main *rule) (rules []*rule) {
	var docs []patchDocument
	for _, t := range c.texts(ctx) {
		if c.Template != nil && *c.Template {
			docs = append(docs, c.templatedDocuments(t)...)
		} else {
			docs = append(docs, c.plainDocuments(t)...)
		}
	}
	// A name chooses a container or an image, as it would in a list of them.
	main.choosy = choosesByName(c.At) && len(docs) > 0
	for _, doc := range docs {
		if c.Target != nil || c.At != "" {
			main.steps = append(main.steps, doc.step(false))
			if doc.container != "" && !c.Optional && doc.privacy == report.Public {
				main.containers = append(main.containers, doc.container)
			}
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
	parsed, err := manifest.Patches(t.File, "")
	if c.refuseUnmarkedTemplate(t) {
		return nil
	}
	if err != nil {
		c.fail(t, err)
	}
	for _, doc := range parsed {
		if c.checkDocument(t, doc) {
			patches := []any{doc}
			d := c.fixedDocument(t, doc, func(*scope, tree.Map) ([]any, *report.Fault) { return patches, nil })
			d.reach = reachOfPatch(doc, nil)
			docs = append(docs, d)
		}
	}
	return docs
}

// fixedDocument returns a document that chooses the same object or container wherever it runs.
func (c *compiler) fixedDocument(t text, doc any, get func(*scope, tree.Map) ([]any, *report.Fault)) patchDocument {
	d := patchDocument{header: headerOf(doc), privacy: t.Privacy, get: get}
	if choosesByName(c.At) {
		d.container = tree.At[string](doc, "name")
	}
	return d
}

func (c *compiler) templatedDocuments(t text) (docs []patchDocument) {
	template, fault := c.parseTemplate(t.Text)
	if fault != nil {
		c.fail(t, fault)
		return nil
	}
	if c.options.Partial || template.Reads.Touches("object") || template.Reads.Touches("item") {
		return []patchDocument{{varies: true, privacy: t.Privacy, get: func(s *scope, base tree.Map) ([]any, *report.Fault) {
			docs, fault := s.documents(template, base)
			return docs, cmp.Or(fault, c.checkOneObject(docs))
		}}}
	}
	// The output is the same for all objects, so each document's header is known now.
	var untyped []any
	out, fault := template.Execute(c.sources.Variables)
	if fault == nil {
		anyKind, _ := kube.ForKind("", "")
		untyped, fault = out.Documents(kube.Shape{Builtin: anyKind}, nil)
		fault = cmp.Or(fault, c.checkOneObject(untyped))
	}
	if fault != nil {
		c.fail(t, fault)
	}
	for i, doc := range untyped {
		if c.checkDocument(t, doc) {
			docs = append(docs, c.fixedDocument(t, doc, func(s *scope, base tree.Map) ([]any, *report.Fault) {
				shape, fault := s.shape()
				if fault != nil {
					return nil, fault
				}
				typed, fault := out.Document(i, shape, base)
				return []any{typed}, fault
			}))
		}
	}
	return docs
}

// checkOneObject refuses a template's documents for several objects where the target would give them all to each.
func (c *compiler) checkOneObject(docs []any) *report.Fault {
	if c.Target == nil || c.At != "" {
		return nil
	}
	named := map[report.Ref]bool{}
	for _, doc := range docs {
		header := headerOf(doc)
		if header.Name != "" {
			named[report.Ref{Kind: header.Kind, Name: header.Name}] = true
		}
	}
	if len(named) > 1 {
		return report.Faultf("%v; to have each document choose its own object, leave out the target", errSeveralObjects)
	}
	return nil
}

func (c *compiler) checkDocument(t text, doc any) bool {
	patch, isMap := doc.(tree.Map)
	switch {
	case !isMap && tree.IsScalar(doc):
		c.fail(t, report.Faultf("a patch is a map, not %v; to read a file, use from", report.Words(schema.Describe(doc))))
	case !isMap:
		c.fail(t, report.Faultf("a patch is a map, not a list; a list of operations is a jsonPatch"))
	case c.Target != nil && c.At == "" && setsIdentity(patch):
		c.fail(t, errIdentityIgnored)
	}
	return len(patch) > 0
}

// step merges the document. byHeader makes it first see if the object is its own.
func (d patchDocument) step(byHeader bool) step {
	return step{privacy: d.privacy, reach: d.reach, apply: func(s *scope, value tree.Map) (tree.Map, *report.Fault) {
		patches, fault := d.get(s, value)
		s.applied = s.applied || len(patches) == 0
		for _, patch := range patches {
			m := tree.At[tree.Map](patch)
			if fault != nil || value == nil || byHeader && !s.isChosenBy(headerOf(m)) {
				continue
			}
			if choosesByName(s.rule.at) && m["name"] != nil && !s.seekName(tree.Text(m["name"]), m, slices.Contains(s.rule.containers, d.container)) {
				continue
			}
			if s.rule.at == "" && d.varies && !byHeader && setsIdentity(m) {
				return nil, errIdentityIgnored
			}
			if s.rule.at == "" {
				m = withHeader(withoutHeader(m), value)
			}
			if s.site.image != nil {
				m = tree.Without(m, "name")
			}
			s.applied = true
			value, fault = s.merge(value, m, strategic)
		}
		return value, fault
	}}
}
