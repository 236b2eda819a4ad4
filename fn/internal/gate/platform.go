package gate

import (
	"cmp"
	"slices"
	"strings"
)

// platform is what an image was built for. Its fields are those of an image's config.
type platform struct{ OS, Architecture, Variant string }

// parsePlatform reads os/architecture[/variant], or an architecture of Linux alone.
func parsePlatform(text string) (p platform, ok bool) {
	parts := strings.Split(text, "/")
	if len(parts) == 1 {
		parts = []string{"linux", text}
	}
	p = platform{parts[0], parts[1], strings.Join(parts[2:], "")}
	return p, len(parts) <= 3 && !slices.Contains(parts, "")
}

func (p platform) String() string {
	return strings.TrimSuffix(cmp.Or(p.OS, "linux")+"/"+p.Architecture+"/"+p.Variant, "/")
}

// is reports whether a scanned platform is the one that is asked for.
func (p platform) is(wanted platform) bool {
	if p.Architecture == "arm64" {
		p.Variant = cmp.Or(p.Variant, "v8")
	}
	return cmp.Or(p.OS, "linux") == wanted.OS && p.Architecture == wanted.Architecture && (wanted.Variant == "" || p.Variant == wanted.Variant)
}
