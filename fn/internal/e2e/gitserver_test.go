//go:build e2e

package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

const password = "git-hunter2"

// repository is a Git repository whose file label.yaml says which commit it is from.
type repository struct {
	root string // holds shop.git
	// open needs no password, and locked does. strict refuses a fetch that does
	// not offer multi_ack, as Azure DevOps does.
	open, locked, strict string
	fetches              atomic.Int32
}

func (r *repository) git(t *testing.T, line string) string {
	t.Helper()
	return strings.TrimSpace(sh(t, `export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@example.com
		commit() { echo "metadata: {labels: {from: $1}}" >label.yaml; git add .; git commit -qm "$1"; }
		mkdir -p `+r.root+`/shop.git; cd `+r.root+`/shop.git; `+line))
}

// newRepository serves a repository through git http-backend.
func newRepository(t *testing.T) *repository {
	r := &repository{root: t.TempDir()}
	r.git(t, `git init -qb main
		commit untagged; commit two; git tag v1.2.0; commit ten; git tag -am ten v1.10.0; git tag -am 41 v41
		commit candidate; git tag v1.11.0-rc.1
		git checkout -qb master; commit master; git checkout -q main; ln -s label.yaml link.yaml; commit main`)
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + r.root, "GIT_HTTP_EXPORT_ALL=1"}}
	start := func(locked, strict bool) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if _, given, _ := request.BasicAuth(); locked && given != password {
				http.Error(w, "wrong password "+given, http.StatusUnauthorized)
				return
			}
			if request.Method == http.MethodPost {
				r.fetches.Add(1)
				body, _ := io.ReadAll(request.Body) // if it is cut short, git says so
				if strict && !bytes.Contains(body, []byte(" multi_ack")) {
					http.Error(w, "clients must support multi-ack", http.StatusBadRequest)
					return
				}
				request.Body = io.NopCloser(bytes.NewReader(body))
			}
			backend.ServeHTTP(w, request)
		}))
		t.Cleanup(server.Close)
		return server.URL + "/shop.git"
	}
	r.open, r.locked, r.strict = start(false, false), start(true, false), start(false, true)
	return r
}
