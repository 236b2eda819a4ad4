package mutation

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// publicField matches the parts of an object that are no secret even in a Secret.
var publicField = regexp.MustCompile(`\bobject\.(kind|apiVersion|metadata\.(name|namespace|labels))\b`)

// mayCopy reports whether a mutation could put a value of a Secret in another place.
func mayCopy(m schema.Mutation) bool {
	reads := func(text string) bool { return usesObject.MatchString(publicField.ReplaceAllString(text, "x")) }
	return m.From != nil || slices.ContainsFunc(m.Inline, reads) || slices.ContainsFunc(m.Patches, func(op schema.Operation) bool {
		text := tree.JSON([]any{op.Path, op.Value.V})
		return op.From != nil || strings.Contains(text, "{{") && reads(text)
	})
}

// scrubber withholds a Secret's values where a template has put them in a key
// or a path, which messages otherwise show.
func scrubber(secret tree.Map) *strings.Replacer {
	const shortest = 5 // anything shorter would match our own words
	var pairs []string
	for _, field := range []string{"data", "stringData"} {
		entries := tree.At[tree.Map](secret, field)
		for _, key := range tree.Keys(entries) {
			text := tree.Text(entries[key])
			decoded, _ := base64.StdEncoding.DecodeString(text)
			for _, form := range []string{text, tree.Escape(text), string(decoded)} {
				if form = strings.TrimSpace(form); len(form) >= shortest {
					pairs = append(pairs, form, report.Withheld)
				}
			}
		}
	}
	return strings.NewReplacer(pairs...)
}
