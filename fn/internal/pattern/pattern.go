// Package pattern matches names as targets and alert gates spell them. Text of
// only letters, digits and -._: is literal, and any other is a regular
// expression (RE2) that must match in full.
package pattern

import (
	"fmt"
	"regexp"
	"strings"
)

// Pattern is a literal name or a regular expression. The zero Pattern matches everything.
type Pattern struct {
	Text string
	re   *regexp.Regexp // nil if Text is literal
}

// Exactly returns the pattern for one name, whatever characters it has.
func Exactly(name string) Pattern { return Pattern{Text: name} }

// IsLiteral reports whether text is a plain name, and no regular expression.
func IsLiteral(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("-._:", r)
	})
}

// Compile reads a pattern. With an error, it returns the text as a literal.
func Compile(text string) (Pattern, error) {
	if IsLiteral(text) {
		return Exactly(text), nil
	}
	if _, err := regexp.Compile(text); err != nil {
		hint := ""
		if strings.HasPrefix(text, "*") {
			hint = "; any text is .*"
		}
		return Exactly(text), fmt.Errorf("%s is not a regular expression (RE2): %s%s", text, strings.TrimPrefix(err.Error(), "error parsing regexp: "), hint)
	}
	re, _ := regexp.Compile("^(?:" + text + ")$") // fails only after an open \Q, which then matches nothing
	return Pattern{text, re}, nil
}

// Matches reports whether the pattern stands for a name.
func (p Pattern) Matches(name string) bool {
	if p.re != nil {
		return p.re.MatchString(name)
	}
	return p.Text == "" || p.Text == name
}

// Literal returns the one name that the pattern matches, or "".
func (p Pattern) Literal() string {
	if p.re != nil {
		return ""
	}
	return p.Text
}
