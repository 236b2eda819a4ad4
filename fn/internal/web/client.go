// Package web makes HTTP requests. It sends each credential to one origin alone,
// and bounds every reply.
package web

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
)

// ErrNotAllowed is what a run gets for the network unless its caller allowed it.
var ErrNotAllowed = errors.New("this needs the network: pass --allow-network, or set RELEASE_FN_ALLOW_NETWORK=true")

// Client makes requests. A nil client refuses them all with ErrNotAllowed.
type Client struct {
	tokens    Tokens
	headers   Headers
	logins    map[Origin]string // Authorization headers, each in place of that origin's token
	roots     []byte
	transport *http.Transport
}

// NewClient returns a client that sends each token to its origin.
func NewClient(tokens Tokens) *Client {
	return &Client{tokens: tokens, transport: http.DefaultTransport.(*http.Transport)}
}

// Token returns the caller's token for an origin, if any.
func (c *Client) Token(origin Origin) string { return c.tokens[origin] }

// Authorized returns a client that also sends an Authorization header to one origin.
func (c *Client) Authorized(origin Origin, header string) *Client {
	more := *c
	more.logins = map[Origin]string{}
	maps.Copy(more.logins, c.logins)
	more.logins[origin] = header
	return &more
}

// Basic returns the Authorization header for a password.
func Basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// Trusting returns a client that also trusts the certificates in a PEM text.
func (c *Client) Trusting(pem string) (*Client, error) {
	if !x509.NewCertPool().AppendCertsFromPEM([]byte(pem)) {
		return nil, errors.New("it holds no PEM certificate")
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	more := *c
	more.roots, more.transport = slices.Concat(c.roots, []byte("\n"+pem)), c.transport.Clone()
	pool.AppendCertsFromPEM(more.roots)
	more.transport.TLSClientConfig = &tls.Config{RootCAs: pool, MinVersion: tls.VersionTLS12}
	return &more, nil
}

// RoundTrip makes one request. Each step of a redirect comes through here, and
// so gets only the credential of its own origin.
func (c *Client) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Del("Referer") // its query may hold a credential
	origin := OriginOf(request.URL)
	if c.tokens[origin] != "" {
		request.Header.Set("Authorization", "Bearer "+c.tokens[origin])
	}
	maps.Copy(request.Header, c.headers[origin])
	if c.logins[origin] != "" {
		request.Header.Set("Authorization", c.logins[origin])
	}
	response, err := c.transport.RoundTrip(request)
	if err == nil {
		response.Body = Bounded(response.Body)
	}
	return response, err
}

// Bounded returns a reader that fails with report.ErrReply once it passes that limit.
func Bounded(r io.ReadCloser) io.ReadCloser { return &bounded{r, report.MaxReply} }

type bounded struct {
	io.ReadCloser
	left int
}

func (b *bounded) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.left -= n
	if b.left < 0 {
		return 0, report.ErrReply
	}
	return n, err
}

// Request is what to ask of a server.
type Request struct {
	// Method is GET if empty.
	Method string
	URL    *url.URL
	// JSON is the body, if any.
	JSON            string
	FollowRedirects bool
}

// Reply is a server's answer.
type Reply struct {
	Code int
	Body string
}

// Status spells the reply's code. The server's own wording could be anything.
func (r Reply) Status() string {
	return strings.TrimSpace(fmt.Sprint(r.Code, " ", http.StatusText(r.Code)))
}

// Do makes a request and reads the whole reply.
func (c *Client) Do(ctx context.Context, r Request) (Reply, error) {
	if c == nil {
		return Reply{}, ErrNotAllowed
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL.String(), strings.NewReader(r.JSON))
	if err != nil {
		return Reply{}, explain(ctx, r.URL, err)
	}
	request.Header.Set("User-Agent", "release-fn")
	if r.JSON != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	client := http.Client{Transport: c}
	if !r.FollowRedirects {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	response, err := client.Do(request)
	if err != nil {
		return Reply{}, explain(ctx, r.URL, err)
	}
	defer response.Body.Close()
	var body strings.Builder
	if _, err := io.Copy(&body, response.Body); err != nil {
		return Reply{}, explain(ctx, r.URL, err)
	}
	return Reply{response.StatusCode, body.String()}, nil
}

// Get returns the document at a URL.
func (c *Client) Get(ctx context.Context, u *url.URL) (string, error) {
	reply, err := c.Do(ctx, Request{URL: u, FollowRedirects: true})
	switch {
	case err != nil:
		return "", err
	case reply.Code == http.StatusUnauthorized && c.tokens[OriginOf(u)] == "" && c.headers[OriginOf(u)] == nil:
		return "", fmt.Errorf("%s gave %s; RELEASE_FN_TOKENS has no token for %s", Show(u), reply.Status(), OriginOf(u))
	case reply.Code != http.StatusOK:
		return "", fmt.Errorf("%s gave %s", Show(u), reply.Status())
	}
	return reply.Body, nil
}

// explain returns why a request failed, with no credential of its URL.
func explain(ctx context.Context, u *url.URL, err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	if _, untrusted := errors.AsType[x509.UnknownAuthorityError](err); untrusted {
		err = fmt.Errorf("%w; give its root with --ca-file", err)
	} else if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return fmt.Errorf("%s: %w", Show(u), err)
}
