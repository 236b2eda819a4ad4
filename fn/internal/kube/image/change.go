package image

import (
	"regexp"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
)

// Change returns the reference with the parts in which want differs from it,
// and every other part as it was written. A new registry or repository applies
// on top of a new name.
func (r Reference) Change(want Reference) (Reference, *report.Fault) {
	name, fault := r.changeName(want)
	switch {
	case fault != nil:
		return r, fault
	case name != r.Name && !fits(validName(), name) && !strings.Contains(name, "://"):
		return r, report.Faultf("%v is no image name, which is an optional host, then lower-case letters, digits and separators; the tag and digest have fields of their own", report.Value{V: name})
	case want.Tag != r.Tag && want.Tag != "" && !fits(validTag(), want.Tag):
		return r, report.Faultf("%v is no tag, which is at most 128 letters, digits, _, . and -, and starts with neither of the last two", report.Value{V: want.Tag})
	case want.Digest != r.Digest && want.Digest != "" && !fits(validDigest(), want.Digest):
		return r, report.Faultf("%v is no digest, which is sha256: and 64 lower-case hex digits", report.Value{V: want.Digest})
	}
	changed := Reference{Name: name, Tag: want.Tag, Digest: want.Digest}
	if name == r.Name && r.Registry == "" && r.Tag+r.Digest == "" && changed.String() != name {
		return r, report.Faultf(`%v stands for a whole image, so no part of it can be set; set its name, or leave it out with when: item.registry != ""`, report.Value{V: name})
	}
	return Split(changed.String()), nil
}

// fits reports whether text has a syntax, or waits for a variable.
func fits(syntax *regexp.Regexp, text string) bool {
	return maskVariables(text) != text || syntax.MatchString(text)
}

func (r Reference) changeName(want Reference) (string, *report.Fault) {
	base := Split(want.Name)
	newRegistry, newRepository := want.Registry != r.Registry, want.Repository != r.Repository
	switch {
	case !newRegistry && !newRepository, base.Tag+base.Digest != "":
		return want.Name, nil
	case base.Registry == "" && !newRepository:
		return want.Name, nil // whoever fills in the name chooses the registry
	case newRegistry && !startsWithHost(want.Registry+"/"):
		return "", report.Faultf("%v is no registry: a host has a dot or a port, or is localhost, and Docker Hub is docker.io", report.Value{V: want.Registry})
	case !newRegistry && startsWithHost(want.Repository) && !startsWithHost(base.Repository) && !strings.HasPrefix(want.Repository, "$"):
		return "", report.Faultf("the repository %v starts with a host; give that as registry", report.Value{V: want.Repository})
	case !newRegistry && startsWithHost(want.Name):
		host := want.Name[:strings.IndexByte(maskVariables(want.Name), '/')]
		return host + "/" + want.Repository, nil
	case !newRegistry:
		return want.Repository, nil
	case newRepository:
		return want.Registry + "/" + want.Repository, nil
	case strings.HasPrefix(want.Name, want.Registry+"/"):
		return want.Name, nil // the registry has a path, and the image is under it already
	}
	return want.Registry + "/" + base.Repository, nil
}
