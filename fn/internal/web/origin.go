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
		address, token, found := strings.Cut(entry, "=")
		u, err := ParseURL(strings.TrimSpace(address))
		if token = strings.TrimSpace(token); err != nil || !found || strings.ContainsFunc(token, unicode.IsControl) {
			return nil, fmt.Errorf("entry %d is not of the form https://host=token", i+1)
		}
		if strings.Trim(u.Path, "/") != "" {
			return nil, fmt.Errorf("entry %d has a path, but a token goes to the whole of its host", i+1)
		}
		tokens[OriginOf(u)] = token
	}
	return tokens, nil
}
