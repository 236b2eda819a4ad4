package gate

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/schema"
)

// isSlip reports whether one name is another with a letter missing, extra or out of place, in another case, or
// with _ for -. A gate has no allow, so a wrong letter is no slip here: api and app, or shop-eu and shop-us, are both real.
func isSlip(a, b string) bool {
	letters := func(name string) []byte {
		return slices.Sorted(slices.Values([]byte(strings.ReplaceAll(strings.ToLower(name), "_", "-"))))
	}
	hasOneMore := max(len(a), len(b))-min(len(a), len(b)) == 1 && schema.Distance(a, b) == 1
	return schema.Nearly(a, b) && (hasOneMore || slices.Equal(letters(a), letters(b)))
}
