package patch

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Substitution is a pattern and what replaces each of its matches. The
// replacement is built from left to right, with AddText and AddWritten.
type Substitution struct {
	Pattern *regexp.Regexp

	template   []byte // as Regexp.Expand reads it
	textSize   int
	references int
}

// AddText adds text in which $ means nothing.
func (s *Substitution) AddText(text string) {
	s.template = append(s.template, strings.ReplaceAll(text, "$", "$$")...)
	s.textSize += len(text)
}

// AddWritten adds text in which $1, ${1} and $name are groups, and $$ is a dollar.
func (s *Substitution) AddWritten(text string) *report.Fault {
	if strings.Contains(text, `\1`) && s.Pattern.NumSubexp() > 0 && !strings.Contains(text, "$") {
		return report.Faultf(`\1 would stay as text; a group is written ${1}, and that text {{ "\\1" }}`)
	}
	for {
		before, rest, found := strings.Cut(text, "$")
		s.AddText(before)
		if !found {
			return nil
		}
		name, after, isReference := cutReference(rest)
		switch {
		case !isReference:
			s.AddText("$")
			after = strings.TrimPrefix(rest, "$")
		case !s.hasGroup(name):
			return s.noGroup(name, "$"+rest[:len(rest)-len(after)])
		default:
			s.template = append(s.template, "${"+name+"}"...)
			s.references++
		}
		text = after
	}
}

// cutReference reads the name that follows a $, with or without braces.
func cutReference(text string) (name, after string, found bool) {
	if inner, braced := strings.CutPrefix(text, "{"); braced {
		name, after, closed := strings.Cut(inner, "}")
		if !closed {
			return "", "", true
		}
		return name, after, true
	}
	after = strings.TrimLeft(text, "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
	return text[:len(text)-len(after)], after, after != text
}

func (s *Substitution) hasGroup(name string) bool {
	if number, isNumber := tree.Index(name); isNumber {
		return number <= s.Pattern.NumSubexp()
	}
	return name != "" && slices.Contains(s.Pattern.SubexpNames(), name)
}

func (s *Substitution) noGroup(name, written string) *report.Fault {
	for n := min(len(name)-1, 64); n > 0; n-- {
		if s.hasGroup(name[:n]) {
			return report.Faultf("%v is no group of the pattern; for group %v and then text, write ${%v}%v", written, name[:n], name[:n], name[n:])
		}
	}
	groups := "has " + strconv.Itoa(s.Pattern.NumSubexp())
	return report.Faultf("%v is no group of the pattern, which %v; for a dollar, write $$%v", written, report.Words(groups), schema.Suggest(name, s.Pattern.SubexpNames()[1:]))
}

// measure counts the matches in text, and the most bytes that replacing them can add.
func (s *Substitution) measure(text string) (matches, growth int) {
	s.Pattern.ReplaceAllStringFunc(text, func(match string) string {
		matches++
		growth += s.textSize + (s.references-1)*len(match)
		return ""
	})
	return matches, growth
}

func (s *Substitution) replace(text string) string {
	return s.Pattern.ReplaceAllString(text, string(s.template))
}

// substitute replaces the matches in each string at the path. One match among them all is enough.
func (p *Patcher) substitute(op Operation) *report.Fault {
	s, matches, growth := op.Substitution, 0, 0
	fault := p.run(op, op.Path, func(at place) (any, *report.Fault) {
		text, isString := at.value.(string)
		if at.value == nil && op.Optional {
			return skipped{}, nil
		}
		if !isString {
			return nil, report.Faultf("is %v, and substitute needs a string", report.Words(schema.Describe(at.value)))
		}
		found, added := s.measure(text)
		matches, growth = matches+found, growth+added
		if len(text)+growth > report.MaxObject {
			return nil, report.Faultf("%v", report.ErrGrown)
		}
		return s.replace(text), nil
	})
	switch {
	case fault != nil:
		return fault
	case matches == 0 && !op.Optional:
		return s.noMatch().Under(op.Path...)
	case growth > 0 && !tree.Fits(p.Value, report.MaxObject, report.MaxDepth):
		return report.Faultf("%v", report.ErrGrown)
	}
	return nil
}

func (s *Substitution) noMatch() *report.Fault {
	pattern := s.Pattern.String()
	var hint report.Words
	if !strings.Contains(pattern, "(?m") && (strings.HasPrefix(pattern, "^") || strings.HasSuffix(pattern, "$")) {
		hint = "; for ^ and $ to match at each line, start it with (?m)"
	}
	return report.Faultf("the pattern `%v` matches nothing%v; if that may be, set optional: true", report.Data(report.Shorten(pattern, 120)), hint)
}
