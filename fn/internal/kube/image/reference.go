// Package image reads the references by which objects name container images.
//
// A reference is [registry/]repository[:tag][@digest]. Its name is the part
// before the tag and digest, as it was written.
package image

import "strings"

// defaultRegistry is where a name with no registry is pulled from.
const defaultRegistry = "docker.io"

// Reference is the parts of an image reference, with the defaults that a
// container runtime gives to the registry and repository.
type Reference struct {
	Name, Registry, Repository, Tag, Digest string
}

// Split cuts any text into the parts of a reference. It does not judge them.
func Split(text string) Reference {
	var r Reference
	r.Name, r.Digest, _ = strings.Cut(text, "@")
	if colon := strings.LastIndexByte(r.Name, ':'); colon > strings.LastIndexByte(r.Name, '/') {
		r.Name, r.Tag = r.Name[:colon], r.Name[colon+1:]
	}
	r.Registry, r.Repository = defaultRegistry, r.Name
	if first, rest, found := strings.Cut(r.Name, "/"); found && (strings.ContainsAny(first, ".:") || first == "localhost") {
		r.Registry, r.Repository = first, rest
	}
	if r.Registry == defaultRegistry && !strings.Contains(r.Repository, "/") {
		r.Repository = "library/" + r.Repository
	}
	return r
}
