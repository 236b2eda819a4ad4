package argocd

import (
	"context"
	"crypto/tls"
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

const (
	requestTimeout = 90 * time.Second
	// The pause after a passing fault doubles each time, which makes 6.3s in all.
	retries    = 6
	firstPause = 100 * time.Millisecond
)

// The kinds of failed request that callers tell apart.
var (
	// ErrBusy is the refusal of a sync while another operation runs.
	ErrBusy        = errors.New("busy")
	errPassing     = errors.New("passing fault")
	errTestFailed  = errors.New("test failed")
	errNoOperation = errors.New("no operation")
)

// requestError is a failed request. Its kind is one of the errors above, or nil.
type requestError struct {
	error
	kind error
}

func (e requestError) Unwrap() error { return e.kind }

// IsPassing reports whether a request that failed may succeed if it is made again.
func IsPassing(err error) bool { return errors.Is(err, errPassing) }

// retry repeats a request while it meets passing faults.
func retry(ctx context.Context, request func() error) error {
	err := request()
	for try := 0; try < retries && IsPassing(err); try++ {
		select {
		case <-ctx.Done():
			return err
		case <-time.After(firstPause << try):
			err = request()
		}
	}
	return err
}

// call makes one request about the application, and reads the reply.
func (a *Application) call(ctx context.Context, method, action string, body tree.Map) (State, error) {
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
	} else if method == http.MethodDelete {
		request.JSON = "{}" // the server wants the content type on every write
	}
	reply, err := a.client.Do(ctx, request)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted, errors.Is(err, report.ErrReply):
		return State{}, err
	case err != nil:
		return State{}, requestError{err, errPassing}
	}
	var decoded struct {
		State
		Message string
	}
	err = json.Unmarshal([]byte(reply.Body), &decoded)
	if err == nil && reply.Code == http.StatusOK {
		return decoded.State, nil
	}
	err = fmt.Errorf("%s %s gave %s%s", method, web.Show(request.URL), reply.Status(), a.explain(reply.Code, decoded.Message))
	return State{}, requestError{err, kindOf(reply.Code, decoded.Message)}
}

// kindOf goes by the message too, since Argo CD gives one code for several causes.
func kindOf(code int, message string) error {
	message = strings.ToLower(message)
	switch {
	case code == http.StatusInternalServerError && strings.Contains(message, "error applying patch"):
		return errTestFailed
	case code == http.StatusBadRequest && strings.Contains(message, "already in progress"):
		return ErrBusy
	case code == http.StatusBadRequest && strings.Contains(message, "no operation is in progress"):
		return errNoOperation
	case code >= http.StatusInternalServerError, code == http.StatusTooManyRequests, code == http.StatusRequestTimeout, code == http.StatusConflict:
		return errPassing
	}
	return nil
}

func (a *Application) explain(code int, message string) string {
	if a.token != "" {
		message = strings.ReplaceAll(message, a.token, report.Withheld)
	}
	if message != "" {
		message = ": " + message
	}
	switch {
	case code == http.StatusOK:
		return ", but not the JSON of an application"
	case code == http.StatusUnauthorized && a.token == "":
		return message + "; set ARGOCD_AUTH_TOKEN and ARGOCD_SERVER"
	case code == http.StatusForbidden && !strings.Contains(message, "sync window"):
		return message + "; the application does not exist, or the token may not do this"
	}
	return message
}
