// Package argocd is a client of one Argo CD application. An application has
// sources, each a repository, a revision and a path. A pin is those three of one
// source, and a change moves some pins. Argo CD then compares the sources with
// the cluster, and an operation syncs the cluster to them. The rollout is all
// that, up to where the objects are healthy.
package argocd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/web"
)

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
	if strings.Contains(name, "/") {
		a.namespace, a.name, _ = strings.Cut(name, "/")
	}
	token := strings.TrimSpace(login.Token)
	own, err := ParseServer(login.Server)
	switch {
	case token != "" && err == nil && web.OriginOf(own) == origin:
		a.client, a.token = client.Authorized(origin, "Bearer "+token), token
	case token != "" && a.token == "":
		return nil, fmt.Errorf("ARGOCD_AUTH_TOKEN goes only to ARGOCD_SERVER, which is not %s; set it to that if you trust that server", origin)
	}
	return a, nil
}

func (a *Application) String() string { return strings.TrimPrefix(a.namespace+"/"+a.name, "/") }

// Get reads the application.
func (a *Application) Get(ctx context.Context) (state State, err error) {
	err = retry(ctx, func() error {
		state, err = a.call(ctx, http.MethodGet, "", nil)
		return err
	})
	return state, err
}

// Apply makes a change in one request. It fails with Moved if the pins are
// neither those that the change starts from nor those that it leads to.
func (a *Application) Apply(ctx context.Context, change Change) error {
	return retry(ctx, func() error {
		_, err := a.call(ctx, http.MethodPatch, "", tree.Map{"patchType": "json", "patch": tree.JSON(change.operations())})
		if !IsPassing(err) && !errors.Is(err, errTestFailed) {
			return err
		}
		// This request or an earlier one may have been carried out, and only its reply lost.
		state, readErr := a.Get(ctx)
		switch {
		case readErr != nil:
			return fmt.Errorf("%v; whether it was changed is not known: %v", err, readErr) //nolint:errorlint // Get has used up the retries
		case state.Holds(change.To) == nil:
			return nil
		}
		return cmp.Or(state.Holds(change.From), err)
	})
}

// Sync starts a sync to the target revision. It fails with ErrBusy while another operation runs.
func (a *Application) Sync(ctx context.Context, prune bool) error {
	return retry(ctx, func() error {
		_, err := a.call(ctx, http.MethodPost, "sync", tree.Map{"prune": prune})
		return err
	})
}

// Terminate ends the running operation, if there is one.
func (a *Application) Terminate(ctx context.Context) error {
	err := retry(ctx, func() error {
		_, err := a.call(ctx, http.MethodDelete, "operation", nil)
		return err
	})
	if errors.Is(err, errNoOperation) {
		return nil
	}
	return err
}
