// Package argocdtest is a server that holds a client to the contract of Argo CD's
// application API: the methods, the content type, the patch as a string, and
// 403 for an application that is not there.
package argocdtest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
)

// Token is the one token that the server accepts.
const Token = "argo-hunter2"

// Server holds one application, called storefront.
type Server struct {
	URL string

	mu            sync.Mutex
	application   []byte
	writes, syncs int
}

// New starts a server whose application has a spec, given as JSON.
func New(t testing.TB, spec string) *Server {
	s := &Server{application: []byte(`{"spec":` + spec + `}`)}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v1/applications/{name}", s.handle(func(*http.Request) int { return http.StatusOK }))
	mux.HandleFunc("PATCH /api/v1/applications/{name}", s.handle(s.patch))
	mux.HandleFunc("POST /api/v1/applications/{name}/sync", s.handle(func(*http.Request) int {
		s.syncs++
		return http.StatusOK
	}))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// State returns the application as JSON, and how often it was patched and synced.
func (s *Server) State() (application string, writes, syncs int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.application), s.writes, s.syncs
}

func (s *Server) handle(do func(*http.Request) int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		var code int
		switch {
		case r.Header.Get("Authorization") != "Bearer "+Token:
			code = http.StatusUnauthorized
		case r.Method != http.MethodGet && r.Header.Get("Content-Type") != "application/json":
			code = http.StatusUnsupportedMediaType
		case r.PathValue("name") != "storefront":
			code = http.StatusForbidden
		default:
			code = do(r)
		}
		reply := s.application
		if code != http.StatusOK {
			reply, _ = json.Marshal(map[string]string{"message": "refused for " + r.Header.Get("Authorization")})
		}
		w.WriteHeader(code)
		_, _ = w.Write(reply) // the client may have gone
	}
}

func (s *Server) patch(r *http.Request) int {
	var body struct{ Name, PatchType, Patch string }
	if json.NewDecoder(r.Body).Decode(&body) != nil || body.PatchType != "json" || body.Name != r.PathValue("name") {
		return http.StatusBadRequest
	}
	patch, err := jsonpatch.DecodePatch([]byte(body.Patch))
	if err != nil {
		return http.StatusBadRequest
	}
	patched, err := patch.Apply(s.application)
	if err != nil {
		return http.StatusInternalServerError
	}
	s.application = patched
	s.writes++
	return http.StatusOK
}
