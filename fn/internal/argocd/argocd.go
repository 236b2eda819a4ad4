// Package argocd points an Argo CD application at a commit.
package argocd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/web"
)

const requestTimeout = 90 * time.Second

// Login is the variables of Argo CD's own command line.
type Login struct {
	// Server is ARGOCD_SERVER: a host and port, or a URL. Token goes to it alone.
	Server, Token string
}

// Application is an application on a server.
type Application struct {
	client          *web.Client
	server          *url.URL
	namespace, name string
	token           string
}

// ParseServer reads a URL, or a host and port that are reached by https.
func ParseServer(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	return web.ParseURL(text)
}

// New returns the application that is called NAME or NAMESPACE/NAME.
func New(client *web.Client, login Login, server, name string) (*Application, error) {
	u, err := ParseServer(server)
	if err != nil {
		return nil, err
	}
	origin := web.OriginOf(u)
	a := &Application{client: client, server: u, name: name, token: client.Token(origin)}
	if namespace, name, ok := strings.Cut(name, "/"); ok {
		a.namespace, a.name = namespace, name
	}
	token := strings.TrimSpace(login.Token)
	switch own, err := ParseServer(login.Server); {
	case token != "" && err == nil && web.OriginOf(own) == origin:
		a.client, a.token = client.Authorized(origin, "Bearer "+token), token
	case token != "" && a.token == "":
		return nil, fmt.Errorf("ARGOCD_AUTH_TOKEN goes only to ARGOCD_SERVER, which is not %s; set it to that if you trust that server", origin)
	}
	return a, nil
}

func (a *Application) String() string { return strings.TrimPrefix(a.namespace+"/"+a.name, "/") }

// call makes a request about the application, and reads the reply, which is the application.
func (a *Application) call(ctx context.Context, method, action string, body tree.Map) (application, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, requestTimeout, errors.New("timed out after 90s"))
	defer cancel()
	// No redirect is followed: it would turn a write into a GET that succeeds.
	request := web.Request{Method: method, URL: a.server.JoinPath("api/v1/applications", url.PathEscape(a.name), action)}
	if a.namespace != "" && body == nil {
		request.URL.RawQuery = url.Values{"appNamespace": {a.namespace}}.Encode()
	} else if a.namespace != "" {
		body["appNamespace"] = a.namespace
	}
	if body != nil {
		request.JSON = tree.JSON(tree.With(body, a.name, "name"))
	}
	var decoded application
	reply, err := a.client.Do(ctx, request)
	if err != nil {
		return decoded, err
	}
	if err := json.Unmarshal([]byte(reply.Body), &decoded); err == nil && reply.Code == http.StatusOK {
		return decoded, nil
	}
	return decoded, fmt.Errorf("%s %s gave %s%s", method, web.Show(request.URL), reply.Status(), a.explain(reply, decoded.Message))
}

func (a *Application) explain(reply web.Reply, message string) string {
	if a.token != "" {
		message = strings.ReplaceAll(message, a.token, report.Withheld)
	}
	if message != "" {
		message = ": " + report.Shorten(message, 500)
	}
	switch {
	case reply.Code == http.StatusOK:
		return ", but not the JSON of an application"
	case reply.Code == http.StatusUnauthorized && a.token == "":
		return message + "; set ARGOCD_AUTH_TOKEN and ARGOCD_SERVER"
	case reply.Code == http.StatusForbidden:
		return message + "; the application does not exist, or the token may not do this"
	}
	return message
}

// Apply makes a change that Plan gave.
func (a *Application) Apply(ctx context.Context, change Change) error {
	_, err := a.call(ctx, http.MethodPatch, "", tree.Map{"patchType": "json", "patch": tree.JSON(change.operations)})
	return err
}

// Sync starts a sync to the application's target revision.
func (a *Application) Sync(ctx context.Context) error {
	_, err := a.call(ctx, http.MethodPost, "sync", tree.Map{})
	return err
}
