package outdir

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// maxStem leaves room for a hash, a number and ".yaml" in 143 bytes, the
// shortest limit on a name among file systems in use (eCryptfs).
const maxStem = 110

// device matches the names that Windows reserves, with any extension.
var device = lazyregexp.New(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// fileStem returns an object's file name, less ".yaml": kind.group_namespace_name.
// It always has an underscore or a hash, so no tool takes it for a file of its own.
func fileStem(ref report.Ref) string {
	kind := strings.ToLower(ref.Kind)
	group, _ := ref.GroupVersion()
	parts := []string{kind, ref.Name}
	if group != "" {
		parts[0] += "." + group
	}
	if ref.Namespace != "" {
		parts = []string{parts[0], ref.Namespace, ref.Name}
	}
	return safeName(parts...)
}

// folderName returns the name of a cluster's folder.
func folderName(cluster string) string {
	if cluster == "" {
		return "."
	}
	return safeName(cluster)
}

// safeName joins parts by underscores into a name that every system accepts. If
// it must alter them, it adds a hash of the parts, so that names stay distinct.
func safeName(parts ...string) string {
	plain := make([]string, len(parts))
	for i, part := range parts {
		plain[i] = strings.Map(plainRune, part)
	}
	name := strings.Join(plain, "_")
	name = strings.Trim(name[:min(len(name), maxStem)], ".-")
	if name == "" || device().MatchString(name) {
		name = "_" + name
	}
	if name == strings.Join(parts, "_") && strings.Count(name, "_") == len(parts)-1 {
		return name
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%s+%x", name, sum[:6])
}

func plainRune(r rune) rune {
	switch {
	case 'a' <= r && r <= 'z', '0' <= r && r <= '9', r == '.':
		return r
	case 'A' <= r && r <= 'Z':
		return r - 'A' + 'a'
	}
	return '-'
}

// fileNames returns each object's file name. Objects that would share one are numbered, in order.
func fileNames(objects []Object) []string {
	names := make([]string, len(objects))
	uses := make(map[string]int, len(objects))
	for i, object := range objects {
		stem := fileStem(object.Ref)
		uses[stem]++
		if uses[stem] > 1 {
			stem = fmt.Sprintf("%s+%d", stem, uses[stem])
		}
		names[i] = stem + ".yaml"
	}
	return names
}
