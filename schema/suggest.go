package schema

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName bounds the work spent on a suggestion; no Kubernetes name is longer.
const longestName = 320

// Distance counts the edits between two names, whatever their case.
func Distance(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(a[:min(len(a), longestName)]), strings.ToLower(b[:min(len(b), longestName)]))
}

// Nearest returns the candidate that name is most likely a misspelling of, or "".
func Nearest(name string, candidates []string) string {
	best, least := "", max(2, len(name)/3)+1
	for _, c := range candidates {
		if c == name || max(len(c)-len(name), len(name)-len(c)) > least {
			continue
		}
		if d := Distance(name, c); d < least || d == least && c < best {
			best, least = c, d
		}
	}
	return best
}

// Suggest returns a clause that offers the nearest candidate, or "".
func Suggest(name string, candidates []string) string {
	if near := Nearest(name, candidates); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}
