package mutation

import (
	"cmp"
	"path"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/kube/image"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

var stringType = kube.Type{Kind: kube.String}

// imageType is the type of item under at: images.
var imageType = kube.Type{Kind: kube.Struct, Name: "Image", Fields: []kube.Field{
	{Name: "digest", Type: &stringType}, {Name: "name", Type: &stringType}, {Name: "registry", Type: &stringType},
	{Name: "repository", Type: &stringType}, {Name: "tag", Type: &stringType},
}}

// imageItem is an image that a mutation sees as a map of its parts.
type imageItem struct {
	image.Reference
	// digestGiven is set once the mutation has written a digest, even the same one.
	digestGiven bool
}

// visitImages is visit for at: images.
func visitImages(root site, object tree.Map, do visitor) (tree.Map, *report.Fault) {
	for _, use := range image.Find(object) {
		item := &imageItem{Reference: image.Split(use.Image)}
		at := imageSite(root, object, use, item)
		before := item.parts()
		after, fault := do(at, before)
		if fault != nil {
			return nil, fault.Under(at.path()...)
		}
		if tree.Same(after, before) {
			continue
		}
		changed, fault := item.with(after)
		if fault != nil {
			return nil, fault.Under(at.path()...)
		}
		if changed != item.Reference {
			object = use.Set(object, changed.String())
		}
	}
	return object, nil
}

func imageSite(root site, object tree.Map, use image.Use, item *imageItem) site {
	at := site{typ: &imageType, image: item, pattern: make(tree.Path, len(use.Way))}
	for i, step := range use.Way {
		at.pattern[i] = cmp.Or(step.Key, "*")
	}
	at.path = func() tree.Path { return keyedPath(object, root.typ, use.Way) }
	at.objectWith = func(parts any) any {
		changed, fault := item.with(tree.At[tree.Map](parts))
		if fault != nil {
			return object // a later step may still make the parts whole
		}
		return use.Set(object, changed.String())
	}
	return at
}

// keyedPath spells a way through a value of type t, with list elements named where they can be.
func keyedPath(v any, t *kube.Type, way []image.Step) (keyed tree.Path) {
	for _, step := range way {
		if step.Index < 0 {
			v = tree.Get(v, step.Key)
			keyed, t = append(keyed, step.Key), t.Child(step.Key, v)
			continue
		}
		list := tree.At[[]any](v)
		keyed = append(keyed, tree.Address(list, step.Index, tree.Identify(t, list)))
		v, t = list[step.Index], t.Element()
	}
	return keyed
}

func (i *imageItem) parts() tree.Map {
	return tree.Map{"name": i.Name, "registry": i.Registry, "repository": i.Repository, "tag": i.Tag, "digest": i.Digest}
}

// noteDigest takes note of whether a step wrote the digest. i is nil at any other site.
func (i *imageItem) noteDigest(written bool) {
	if i != nil && written {
		i.digestGiven = true
	}
}

// with returns the image that a mutation made of the parts.
func (i *imageItem) with(parts tree.Map) (image.Reference, *report.Fault) {
	if fault := checkImageParts(parts); fault != nil {
		return i.Reference, fault
	}
	part := func(key string) string { return tree.At[string](parts, key) }
	want := image.Reference{Name: part("name"), Registry: part("registry"), Repository: part("repository"), Tag: part("tag"), Digest: part("digest")}
	if parts["name"] == nil {
		want.Name = i.Name
	}
	if want.Tag != i.Tag && want.Tag != "" && want.Digest == i.Digest && !i.digestGiven {
		want.Digest = "" // a runtime would pull the old digest, whatever the tag
	}
	if parts["tag"] == "" && i.Tag != "" && want.Digest == "" {
		return i.Reference, report.Faultf("the new tag is empty, which would pull latest; to remove a tag, write null")
	}
	return i.Change(want)
}

func checkImageParts(parts tree.Map) *report.Fault {
	if parts == nil {
		return report.Faultf("an image cannot be deleted; to delete its container, use at: containers")
	}
	for _, key := range tree.Keys(parts) {
		v, fields := parts[key], imageType.FieldNames()
		switch {
		case imageType.Field(key) == nil:
			return report.Faultf("an image has no field %q, only %v%v", key, report.Words(report.List(fields)), schema.Suggest(key, fields))
		case !tree.IsScalar(v):
			return report.Faultf("the %v must be a string, not %v", report.Words(key), report.Words(schema.Describe(v)))
		case !stringType.Accepts(v):
			return report.Faultf("the %v must be a string, not %v (%v); put it in quotes", report.Words(key), report.Words(schema.Describe(v)), report.Value{V: v})
		}
	}
	return nil
}

// seekImage reports whether the image at the site has a name or, under kpt, had
// it before an earlier run. patch, which may be nil, is the document that gives the name.
func (s *scope) seekImage(name string, patch tree.Map, required bool) bool {
	own, sought := s.site.image.Name, image.Split(name)
	found := own == name || s.pass.inPlace && own == nameAfter(sought, patch)
	near := nearly(name, own)
	if required && path.Base(sought.Name) == path.Base(own) {
		near = own // the same but for its registry, or for a tag that is no part of a name
	}
	if !s.rule.optional {
		s.sought(search{what: "an image named", name: name, required: required}, searchOutcome{found: found, near: near})
	}
	s.applied = s.applied || found || required // a name that is required has an error of its own
	return found
}

// nameAfter returns the name that an earlier run of a patch left on its image.
func nameAfter(r image.Reference, patch tree.Map) string {
	want := r
	want.Registry = cmp.Or(tree.At[string](patch, "registry"), r.Registry)
	want.Repository = cmp.Or(tree.At[string](patch, "repository"), r.Repository)
	changed, _ := r.Change(want) // after a fault, it is the name as it was
	return changed.Name
}
