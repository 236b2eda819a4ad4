package web

import (
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
)

// Headers are the caller's headers, by where they may go.
type Headers map[Origin]http.Header

// nextEntry is a comma before another origin. Any other comma is part of a value.
var nextEntry = lazyregexp.New(`,\s*(https?://[^\s=]+=)`)

// ParseHeaders reads https://host=Name: value entries, with commas or line breaks between.
func ParseHeaders(list string) (Headers, error) {
	headers := Headers{}
	for i, entry := range strings.FieldsFunc(nextEntry().ReplaceAllString(list, "\n$1"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		origin, header, err := parseBinding(entry, "https://host=Name: value")
		if err != nil {
			return nil, fmt.Errorf("entry %d %w", i+1, err)
		}
		end := strings.IndexAny(header, ":=")
		if end < 0 || !httpguts.ValidHeaderFieldName(header[:end]) {
			return nil, fmt.Errorf("entry %d has no header of the form Name: value", i+1)
		}
		if headers[origin] == nil {
			headers[origin] = http.Header{}
		}
		headers[origin].Add(header[:end], strings.TrimSpace(header[end+1:]))
	}
	return headers, nil
}

// WithHeaders returns a client that also sends each header to its origin.
func (c *Client) WithHeaders(headers Headers) *Client {
	more := *c
	more.headers = headers
	return &more
}
