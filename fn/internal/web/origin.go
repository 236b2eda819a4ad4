package web

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"unicode"
)

// ParseURL reads an http or https URL. Its error never quotes the text, which
// may hold a password.
func ParseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("this is not a URL such as https://host/path")
	}
	return u, nil
}

// Show returns a URL without the parts that may hold a credential.
func Show(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}).String()
}

// Origin is a scheme, host and port: what a credential is bound to.
type Origin string

// OriginOf returns the origin of an http or https URL.
func OriginOf(u *url.URL) Origin {
	port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	return Origin(u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), port))
}

// Tokens are the caller's tokens, by where they may go.
type Tokens map[Origin]string

// ParseTokens reads https://host=token entries with commas between.
func ParseTokens(list string) (Tokens, error) {
	tokens := Tokens{}
	for i, entry := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '\n' || r == '\r' }) {
		origin, token, err := parseBinding(entry, "https://host=token")
		if err != nil {
			return nil, fmt.Errorf("entry %d %w", i+1, err)
		}
		tokens[origin] = token
	}
	return tokens, nil
}

// parseBinding reads an origin, = and what is bound to it. Its error quotes neither.
func parseBinding(entry, form string) (Origin, string, error) {
	address, bound, found := strings.Cut(entry, "=")
	bound = strings.TrimSpace(bound)
	u, err := ParseURL(strings.TrimSpace(address))
	if err != nil || !found || strings.ContainsFunc(bound, unicode.IsControl) {
		return "", "", errors.New("is not of the form " + form)
	}
	if strings.Trim(u.Path, "/") != "" {
		return "", "", errors.New("has a path, but it goes to the whole of its host")
	}
	return OriginOf(u), bound, nil
}
