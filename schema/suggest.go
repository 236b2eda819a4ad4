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
		d := Distance(name, c)
		if d < least || d == least && c < best {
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

// Nearly reports whether one name is another but for a slip: a letter that is
// wrong, missing, extra or swapped with the next. A long name may have two.
// Names whose digits differ are meant to be different.
func Nearly(a, b string) bool {
	const long = 10
	digits := func(name string) string {
		return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r < '0' || r > '9' }), "")
	}
	slips := 1
	if min(len(a), len(b)) >= long {
		slips = 2
	}
	return a != b && a != "" && b != "" && withinSlips(strings.ToLower(a), strings.ToLower(b), slips) && digits(a) == digits(b)
}

func withinSlips(a, b string, slips int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || slips == 0 {
		return len(a)+len(b) <= slips
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return withinSlips(a[1:], b[1:], slips-1) || withinSlips(a[1:], b, slips-1) || withinSlips(a, b[1:], slips-1) ||
		swapped && withinSlips(a[2:], b[2:], slips-1)
}

// NearMiss returns the first candidate that name nearly is, or "".
func NearMiss(name string, candidates []string) string {
	for _, c := range candidates {
		if Nearly(name, c) {
			return c
		}
	}
	return ""
}
