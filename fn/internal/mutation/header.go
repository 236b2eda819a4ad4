package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

var errIdentityIgnored = report.Faultf("with a target, the name and namespace in a patch are ignored; set those with a jsonPatch")

// setsIdentity reports whether a patch's name or namespace can only be meant as a new
// one: it has nothing else to say, or gives a namespace with no kind or name beside it.
func setsIdentity(patch tree.Map) bool {
	header := headerOf(patch)
	if len(withoutHeader(patch)) == 0 {
		return header.Kind == "" && header.Name+header.Namespace != ""
	}
	return header.Namespace != "" && header.Kind+header.Name == ""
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
		patch["metadata"] = tree.Without(tree.Without(metadata, "name"), "namespace")
		if len(patch["metadata"].(tree.Map)) == 0 {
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

// isChosenBy reports whether the header of a document is that of the object.
func (s *scope) isChosenBy(header report.Ref) bool {
	chosen := headerTarget(header).matchesRef(s.ref, s.earlierNames)
	if header.Name != "" && !s.rule.optional && (header.Kind == "" || header.Kind == s.ref.Kind) {
		s.sought(search{what: "the name", name: header.Name}, searchOutcome{found: chosen, near: nearly(header.Name, s.ref.Name)})
	}
	return chosen
}

// seekName reports whether the container or image at the site has a name.
// patch, which may be nil, is the document that gives the name.
func (s *scope) seekName(name string, patch tree.Map, required bool) bool {
	if s.site.image != nil {
		return s.seekImage(name, patch, required)
	}
	own := tree.Text(s.current["name"])
	if !s.rule.optional {
		s.sought(search{what: "a container named", name: name, required: required}, searchOutcome{found: own == name, near: nearly(name, own)})
	}
	return own == name
}
