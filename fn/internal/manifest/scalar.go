package manifest

import (
	"errors"
	"strconv"
	"strings"
	"unicode"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

var (
	decimal = lazyregexp.New(`^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$`)
	// lookalike matches what YAML 1.1 or 1.2 readers take for a number or a time.
	lookalike = lazyregexp.New(`^([-+]?(0[xXoObB][0-9a-fA-F_]+|[0-9_.:]*([eE][-+]?[0-9_]+)?)|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([Tt ].*)?)$`)

	errNotFinite = errors.New("JSON, and so Kubernetes, has no infinity or NaN: quote it")
)

// Resolve returns what an unquoted scalar means to Kubernetes, which reads YAML
// 1.1 but leaves dates and times as strings.
func Resolve(text string) (any, error) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil, nil
	case "true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
		return true, nil
	case "false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return false, nil
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF", ".nan", ".NaN", ".NAN":
		return nil, errNotFinite
	}
	if !startsLikeNumber(text) || !holdsOnlyNumerals(text) {
		return text, nil
	}
	digits := text
	if text[0] != '.' {
		digits = strings.ReplaceAll(text, "_", "")
	}
	if i, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return i, nil
	}
	if u, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return u, nil
	}
	if f, err := strconv.ParseFloat(digits, 64); err == nil && (text[0] == '.' || decimal().MatchString(digits)) {
		return tree.Number(f), nil
	}
	return text, nil
}

// isSurelyText is a quick test that holds for most keys: Resolve would give the string itself.
func isSurelyText(text string) bool {
	if text == "" || text[0] <= '9' {
		return false
	}
	return len(text) > len("false") || text == "name" || text == "type" || strings.IndexByte("~nNyYtTfFoO", text[0]) < 0
}

func startsLikeNumber(text string) bool {
	c := text[0]
	return '0' <= c && c <= '9' || c == '+' || c == '-' || c == '.'
}

// holdsOnlyNumerals reports whether every character is one that a number may have, in any base.
func holdsOnlyNumerals(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return (r < '0' || r > '9') && !strings.ContainsRune("+-._:abcdefABCDEFxXoO", r)
	})
}

// needsQuotes reports whether a string, left bare, would be misread by some YAML
// reader or would end early.
func needsQuotes(s string, inFlow bool) bool {
	if !isSurelyText(s) {
		v, err := Resolve(s)
		if err != nil || v != s {
			return true
		}
	}
	first, last := s[0], s[len(s)-1]
	switch {
	case s == "=", s == "<<", last == ' ', last == ':',
		strings.IndexByte(" ?:,[]{}#&*!|>'\"%@`", first) >= 0,
		startsWith(s, "-"), strings.HasPrefix(s, "---"), strings.HasPrefix(s, "..."),
		strings.Contains(s, ": "), strings.Contains(s, " #"),
		inFlow && strings.ContainsAny(s, ",[]{}?"),
		looksLikeNumberOrTime(s):
		return true
	}
	return !printable(s, "")
}

// looksLikeNumberOrTime spares most quantities and flags the regular expression.
func looksLikeNumberOrTime(s string) bool {
	mayBeDate := len(s) > len("2026-") && s[len("2026")] == '-'
	return startsLikeNumber(s) && (mayBeDate || holdsOnlyNumerals(s)) && lookalike().MatchString(s)
}

// printable reports whether s can be written with no escapes, given the control
// characters that are allowed.
func printable(s, allowed string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsGraphic(r) && r != '\u200d' && !strings.ContainsRune(allowed, r)
	})
}

// fitsLiteral reports whether a string is written well as a literal block.
func fitsLiteral(s string) bool {
	body := strings.TrimRight(s, "\n")
	return strings.Trim(body[lineStart(body, len(body)):], " \t") != "" && printable(s, "\n\t")
}
