// Package image finds, reads and changes the references by which objects name
// container images.
//
// A reference is [registry/]repository[:tag][@digest]. Its name is the part
// before the tag and digest, as it was written. Any part may hold a variable,
// which is a ${…}, $(…) or {{…}} that another program fills in.
package image

import (
	"strings"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
)

// defaultRegistry is where a name with no registry is pulled from.
const defaultRegistry = "docker.io"

// Reference is the parts of an image reference, with the defaults that a
// container runtime gives to the registry and repository. Those two are empty
// if the name does not tell them: it is a variable, or a URL such as ko://app.
type Reference struct {
	Name, Registry, Repository, Tag, Digest string
}

// Split cuts any text into the parts of a reference. It does not judge them.
func Split(text string) Reference {
	r := Reference{Name: text}
	masked := maskVariables(text)
	if at := strings.IndexByte(masked, '@'); at >= 0 {
		r.Name, r.Digest, masked = text[:at], text[at+1:], masked[:at]
	}
	colon := strings.LastIndexByte(masked, ':')
	if colon > strings.LastIndexByte(masked, '/') {
		r.Name, r.Tag, masked = r.Name[:colon], r.Name[colon+1:], masked[:colon]
	}
	switch {
	case strings.Contains(masked, "://"), strings.HasPrefix(masked, "/"), strings.HasPrefix(masked, "$") && !strings.Contains(masked, "/"):
		return r
	case startsWithHost(r.Name):
		slash := strings.IndexByte(masked, '/')
		r.Registry, r.Repository = r.Name[:slash], r.Name[slash+1:]
	default:
		r.Registry, r.Repository = defaultRegistry, r.Name
	}
	if r.Registry == "index.docker.io" {
		r.Registry = defaultRegistry
	}
	if r.Registry == defaultRegistry && !strings.Contains(r.Repository, "/") {
		r.Repository = "library/" + r.Repository
	}
	return r
}

// String joins the name, tag and digest.
func (r Reference) String() string {
	text := r.Name
	if r.Tag != "" {
		text += ":" + r.Tag
	}
	if r.Digest != "" {
		text += "@" + r.Digest
	}
	return text
}

// startsWithHost reports whether a runtime takes the part before the first slash for a registry.
func startsWithHost(name string) bool {
	first, _, found := strings.Cut(maskVariables(name), "/")
	return found && (strings.ContainsAny(first, ".:") || first == "localhost" || strings.HasPrefix(first, "$"))
}

var variable = lazyregexp.New(`\$\{(?:[^{}]|\{[^{}]*\})*\}|\$\([^()]*\)|\{\{.*?\}\}|\$\w+`)

// maskVariables writes $ over each byte of each variable, so that its own : and / cut nothing.
func maskVariables(text string) string {
	if !strings.ContainsAny(text, "${") {
		return text
	}
	return variable().ReplaceAllStringFunc(text, func(v string) string { return strings.Repeat("$", len(v)) })
}

// The grammar of the OCI distribution specification.
const (
	hostSyntax = `(?:[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?(?:\.[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?)*|\[[0-9a-fA-F:]+\])(?::[0-9]+)?`
	partSyntax = `[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*`
)

var (
	validName   = lazyregexp.New(`^(?:` + hostSyntax + `/)?` + partSyntax + `(?:/` + partSyntax + `)*$`)
	validTag    = lazyregexp.New(`^\w[\w.-]{0,127}$`)
	validDigest = lazyregexp.New(`^(?:sha256:[0-9a-f]{64}|sha384:[0-9a-f]{96}|sha512:[0-9a-f]{128})$`)
)

// IsValid reports whether text is a reference that a runtime can pull.
func IsValid(text string) bool {
	r := Split(text)
	return r.String() == text && validName().MatchString(r.Name) &&
		(r.Tag == "" || validTag().MatchString(r.Tag)) && (r.Digest == "" || validDigest().MatchString(r.Digest))
}
