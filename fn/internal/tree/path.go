package tree

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
)

// Path is a JSON pointer (RFC 6901) as its unescaped tokens. On a list, a token
// may also be a selector, [key=value,…] or [=scalar], or a wildcard, * or *[key=value,…].
type Path []string

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper = strings.NewReplacer("~0", "~", "~1", "/")
	badEscape = lazyregexp.New(`~([^01]|$)`)
)

// Escape returns text as it is written in one token of a path.
func Escape(text string) string { return escaper.Replace(text) }

// ParsePath reads a path. A slash inside a selector needs no escape.
func ParsePath(text string) (Path, error) {
	switch {
	case text == "":
		return Path{}, nil
	case text[0] != '/':
		return nil, errors.New(`a path starts with "/" and has one between its keys, as in /spec/replicas`)
	case strings.Contains(text, "~") && badEscape().MatchString(text):
		return nil, errors.New(`in a path, "~" is written ~0 and "/" is written ~1`)
	}
	var path Path
	for text != "" {
		text = text[1:]
		token, _, _ := strings.Cut(text, "/")
		if strings.HasPrefix(strings.TrimPrefix(token, "*"), "[") && strings.Contains(token, "=") {
			if end := strings.Index(text+"/", "]/"); end >= 0 {
				token = text[:end+1]
			}
		}
		path = append(path, unescaper.Replace(token))
		text = text[len(token):]
	}
	return path, nil
}

func (p Path) String() string {
	var text strings.Builder
	for _, token := range p {
		text.WriteByte('/')
		s, isSelector := ParseSelector(strings.TrimPrefix(token, "*"))
		if isSelector && !strings.Contains(token, "]/") && !strings.Contains(s.Fields[0], "/") {
			text.WriteString(strings.ReplaceAll(token, "~", "~0"))
		} else {
			text.WriteString(Escape(token))
		}
	}
	return text.String()
}

// Child returns a new path that goes on from p.
func (p Path) Child(tokens ...string) Path { return slices.Concat(p, tokens) }

// Lookup returns the value at p, and whether there is one.
func (p Path) Lookup(v any) (any, bool) { return NewFinder(v).Lookup(p) }

// Last returns the last token, or "" for the root.
func (p Path) Last() string {
	if len(p) == 0 {
		return ""
	}
	return p[len(p)-1]
}

// Parent returns the path of the map or list that holds the place. The root has none.
func (p Path) Parent() Path { return p[:len(p)-1] }

// Index reads a list index, which has no sign and no leading zero.
func Index(token string) (int, bool) {
	if token == "" || token[0] < '0' || token[0] > '9' || token[0] == '0' && len(token) > 1 {
		return 0, false
	}
	i, err := strconv.Atoi(token)
	return i, err == nil
}
