// Package argocdtest stands in for Argo CD, as version 3.5.1 was seen to behave. The
// server holds a client to the contract of the application API. Its controller
// takes one step after each GET, so a client sees every stage of a rollout, the
// misleading ones too, and no test has to sleep.
package argocdtest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Token is the one token that the server accepts.
const Token = "argo-hunter2"

// Server holds one application, called storefront. Set its fields before the first request.
type Server struct {
	URL string
	// Fates says how the rollout of a revision goes. Any other ends healthy.
	Fates map[string]Fate
	// Owner is the name of an ApplicationSet that owns the application.
	Owner string
	// WindowClosed makes a sync window refuse every sync.
	WindowClosed bool
	// Intercept, if set, gets each request, and serve to have it carried out.
	Intercept func(w http.ResponseWriter, r *http.Request, serve http.Handler)

	mu sync.Mutex
	controller
	writes, syncs int
}

// New starts a server whose application has a spec, given as JSON, and is synced and healthy.
func New(t testing.TB, spec string) *Server {
	s := &Server{Fates: map[string]Fate{}}
	require.NoError(t, json.Unmarshal([]byte(spec), &s.spec))
	s.status = tree.Map{}
	s.compare("Synced")
	s.setHealth("Healthy", "")
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v1/applications/{name}", s.handle(func(*http.Request) *refusal { return nil }))
	mux.HandleFunc("PATCH /api/v1/applications/{name}", s.handle(s.patch))
	mux.HandleFunc("POST /api/v1/applications/{name}/sync", s.handle(s.sync))
	mux.HandleFunc("DELETE /api/v1/applications/{name}/operation", s.handle(s.terminate))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.Intercept != nil {
			s.Intercept(w, r, mux)
		} else {
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// State returns the application's spec as JSON, and how often it was patched and asked to sync.
func (s *Server) State() (application string, writes, syncs int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return encode(tree.Map{"spec": s.spec}), s.writes, s.syncs
}

// Pin sets the revision of an application with one source, as another deployment would.
func (s *Server) Pin(revision string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spec = tree.With(s.spec, revision, "source", "targetRevision")
}

// StartSync starts an operation, as another user would.
func (s *Server) StartSync() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.start(s.Fates, false)
}

// Settle lets the controller run for a while, and returns the revision that was last applied.
func (s *Server) Settle() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for range 20 {
		s.step(s.Fates)
	}
	return s.applied
}

// refusal is an error, with its HTTP status and its gRPC code.
type refusal struct {
	status, code int
	message      string
}

func (s *Server) handle(do func(*http.Request) *refusal) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		var refused *refusal
		switch {
		case r.Header.Get("Authorization") != "Bearer "+Token:
			refused = &refusal{http.StatusUnauthorized, 16, "invalid session: " + r.Header.Get("Authorization")}
		case r.Method != http.MethodGet && r.Header.Get("Content-Type") != "application/json":
			refused = &refusal{http.StatusUnsupportedMediaType, 3, "Invalid content type"}
		case r.PathValue("name") != "storefront":
			refused = &refusal{http.StatusForbidden, 7, "permission denied"}
		default:
			refused = do(r)
		}
		reply := tree.Map{"spec": s.spec, "operation": s.operation, "status": s.status}
		if s.Owner != "" {
			reply["metadata"] = tree.Map{"ownerReferences": []any{tree.Map{"kind": "ApplicationSet", "name": s.Owner}}}
		}
		if refused != nil {
			w.WriteHeader(refused.status)
			reply = tree.Map{"error": refused.message, "code": refused.code, "message": refused.message}
		}
		_, _ = w.Write([]byte(encode(reply))) // the client may have gone
		if r.Method == http.MethodGet {
			s.step(s.Fates)
		}
	}
}

func (s *Server) patch(r *http.Request) *refusal {
	var body struct{ Name, PatchType, Patch string }
	if json.NewDecoder(r.Body).Decode(&body) != nil || body.PatchType != "json" || body.Name != r.PathValue("name") {
		return &refusal{http.StatusBadRequest, 3, "bad request"}
	}
	patch, err := jsonpatch.DecodePatch([]byte(body.Patch))
	if err != nil {
		return &refusal{http.StatusBadRequest, 3, err.Error()}
	}
	var patched struct{ Spec tree.Map }
	text, err := patch.Apply([]byte(encode(tree.Map{"spec": s.spec})))
	if err == nil {
		err = json.Unmarshal(text, &patched)
	}
	if err != nil {
		return &refusal{http.StatusInternalServerError, 2, "error applying patch: " + err.Error()}
	}
	if s.Fates[lastRevision(patched.Spec)] == DoesNotRender {
		return &refusal{http.StatusBadRequest, 3, "application spec for storefront is invalid: InvalidSpecError: " + LongReason}
	}
	s.spec = patched.Spec
	s.writes++
	return nil
}

func (s *Server) sync(r *http.Request) *refusal {
	var body struct{ Prune bool }
	s.syncs++
	switch {
	case json.NewDecoder(r.Body).Decode(&body) != nil:
		return &refusal{http.StatusBadRequest, 3, "bad request"}
	case s.WindowClosed:
		return &refusal{http.StatusForbidden, 7, "cannot sync: blocked by sync window"}
	case s.operation != nil:
		return &refusal{http.StatusBadRequest, 9, "another operation is already in progress"}
	}
	s.start(s.Fates, body.Prune)
	return nil
}

func (s *Server) terminate(*http.Request) *refusal {
	if s.operation == nil {
		return &refusal{http.StatusBadRequest, 3, "Unable to terminate operation. No operation is in progress"}
	}
	s.setPhase("Terminating", "")
	s.steps = []func(){func() { s.finish("Failed", "Operation terminated") }}
	return nil
}

func encode(v any) string {
	text, _ := json.Marshal(v) // it holds only what JSON can
	return string(text)
}
