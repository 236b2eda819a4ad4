package cli_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/release-fn/release-fn/fn/internal/argocd/argocdtest"
)

func TestDeployFollowsTheRollout(t *testing.T) {
	const live = "is live and healthy"
	for _, c := range []struct {
		name, spec, args, says string
		fate                   argocdtest.Fate
		before                 func(*shop)
		code, syncs            int
		rolledBack             bool
	}{
		{name: "auto-sync", spec: autoApp, says: "Waiting: it is Synced and Progressing"},
		{name: "auto-sync gets no request", spec: autoApp, args: "--sync", fate: argocdtest.DropsAnObject, says: live},
		{name: "auto-sync that is off", spec: strings.Replace(autoApp, `"prune":true`, `"enabled":false`, 1), args: "--sync", syncs: 1, says: live},
		{name: "a manual sync", spec: manualApp, args: "--sync", syncs: 1, says: live},
		{name: "several sources", spec: `{"sources":[{"repoURL":"REPO","ref":"v"},` + oldSource + `]}`, args: "--sync", syncs: 1, says: live},
		{name: "a running operation", spec: manualApp, args: "--sync", before: func(s *shop) {
			s.Fates[s.older] = argocdtest.SyncRecovers
			s.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
				if r.Method == http.MethodPatch {
					s.StartSync()
				}
				serve.ServeHTTP(w, r)
			}
		}, syncs: 1, says: "Waiting: another operation"},
		{name: "an old failure", spec: autoApp, before: failedBefore(argocdtest.SyncFails), says: live},
		{name: "an old Degraded", spec: autoApp, before: failedBefore(argocdtest.Degraded), says: live},
		{name: "an owner that ignores the revision", spec: autoApp, args: "--owned", before: func(s *shop) { s.Owner = "shops" }, says: live},
		{name: "no wait", spec: autoApp, args: "--no-wait", fate: argocdtest.Degraded, says: "Changed application"},
		{name: "a retry that succeeds", spec: autoApp, fate: argocdtest.SyncRecovers, says: live},
		{name: "pruning", spec: manualApp, args: "--sync --prune", fate: argocdtest.DropsAnObject, syncs: 1, says: live},

		{name: "no pruning", spec: manualApp, args: "--sync", fate: argocdtest.DropsAnObject, syncs: 1, code: 1, says: "ConfigMap/extra"},
		{name: "Degraded", spec: autoApp, fate: argocdtest.Degraded, code: 1, says: argocdtest.DegradedReason},
		{name: "a failed auto-sync", spec: autoApp, fate: argocdtest.SyncFails, code: 1, says: "the sync failed: " + argocdtest.LongReason},
		{name: "the time-out", spec: autoApp, args: "--timeout 1s", fate: argocdtest.NeverReady, code: 1, says: "the rollout timed out after 1s"},

		{name: "back from Degraded", spec: autoApp, args: "--rollback", fate: argocdtest.Degraded, code: 1, rolledBack: true},
		{name: "back from a failed sync", spec: manualApp, args: "--rollback --sync", fate: argocdtest.SyncFails, code: 1, syncs: 2, rolledBack: true},
		{name: "back from retries", spec: autoApp, args: "--rollback --rollout-timeout 1s", fate: argocdtest.SyncKeepsRetrying, code: 1, rolledBack: true},
		{
			name: "back to no path", spec: `{"syncPolicy":{"automated":{}},"source":{"repoURL":"REPO","targetRevision":"OLD"}}`,
			args: "--rollback", fate: argocdtest.Degraded, code: 1, rolledBack: true,
		},
		{name: "a closed sync window", spec: manualApp, args: "--sync", before: func(s *shop) { s.WindowClosed = true }, code: 1, syncs: 1, says: "blocked by sync window"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, c.spec, "")
			s.Fates[s.newer] = c.fate
			if c.before != nil {
				c.before(s)
			}
			o := s.deploy(t, "", strings.Fields(c.args)...)
			application, _, syncs := s.State()
			assert.Equal(t, c.syncs, syncs, "requests to sync")
			o.require(t, c.code, c.says, []string{"state: Released", "state: Failed"}[c.code])
			assert.Equal(t, c.code == 1, strings.Contains(o.stdout, "\nreason: "))
			assert.Equal(t, c.rolledBack, strings.Contains(o.stdout, "rolledBack: true"))
			if !c.rolledBack {
				assert.Contains(t, application, s.newer)
				return
			}
			assert.Regexp(t, `previous: "?`+s.older, o.stdout)
			s.requireSpec(t, c.spec, 2)
			assert.Equal(t, s.older, s.Settle())
		})
	}
}

func failedBefore(fate argocdtest.Fate) func(*shop) {
	return func(s *shop) {
		s.Fates[s.older] = fate
		s.StartSync()
		s.Settle()
	}
}

// onPatch has each PATCH handled by a function, and returns their count.
func (s *shop) onPatch(handle func(n int32, w http.ResponseWriter, serve func(http.ResponseWriter))) *atomic.Int32 {
	var patches atomic.Int32
	s.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if r.Method == http.MethodPatch {
			handle(patches.Add(1), w, func(w http.ResponseWriter) { serve.ServeHTTP(w, r) })
		} else {
			serve.ServeHTTP(w, r)
		}
	}
	return &patches
}

func TestDeployLeavesAnotherDeploymentAlone(t *testing.T) {
	theirs := strings.Replace(autoApp, "OLD", "theirs", 1)
	t.Run("made during the wait", func(t *testing.T) {
		var s *shop
		s = newShop(t, autoApp, "{name: a, url: "+serve(t, func(http.ResponseWriter, *http.Request) { s.Pin("theirs") })+"}")
		s.deploy(t, "", "--rollback").require(t, 1, "someone else has moved", "nothing was changed")
		s.requireSpec(t, theirs, 0)
	})
	t.Run("made just before the write", func(t *testing.T) {
		s := newShop(t, autoApp, "")
		patches := s.onPatch(func(_ int32, w http.ResponseWriter, serve func(http.ResponseWriter)) {
			s.Pin("theirs")
			serve(w)
		})
		s.deploy(t, "", "--rollback").require(t, 1, "someone else has moved")
		s.requireSpec(t, theirs, 0)
		assert.EqualValues(t, 1, patches.Load(), "a failed test is not retried")
	})
	t.Run("made after the write", func(t *testing.T) {
		s := newShop(t, autoApp, "")
		s.onPatch(func(_ int32, w http.ResponseWriter, serve func(http.ResponseWriter)) {
			serve(w)
			s.Pin("theirs")
		})
		s.deploy(t, "", "--rollback").require(t, 1, "someone else has moved", "state: Errored")
		s.requireSpec(t, strings.Replace(theirs, `"old"`, `"prod"`, 1), 1)
	})
}

func TestDeployRetriesOnlyPassingFaults(t *testing.T) {
	t.Run("many requests fail", func(t *testing.T) {
		t.Parallel()
		s := newShop(t, manualApp, "")
		var requests atomic.Int32
		s.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
			n := requests.Add(1)
			if n <= 6 && n%2 == 1 || n%3 == 0 && n > 7 {
				w.WriteHeader(http.StatusBadGateway)
			} else {
				serve.ServeHTTP(w, r)
			}
		}
		s.deploy(t, "", "--sync").require(t, 0, "is live and healthy")
	})
	t.Run("the reply to the PATCH is lost", func(t *testing.T) {
		s := newShop(t, manualApp, "")
		s.onPatch(func(_ int32, _ http.ResponseWriter, serve func(http.ResponseWriter)) {
			serve(httptest.NewRecorder())
			panic(http.ErrAbortHandler)
		})
		s.deploy(t, "").require(t, 0, "state: Released")
		s.requireSpec(t, `{"source":`+newSource+`}`, 1)
	})
	t.Run("the commit does not render", func(t *testing.T) {
		s := newShop(t, autoApp, "")
		s.Fates[s.newer] = argocdtest.DoesNotRender
		patches := s.onPatch(func(_ int32, w http.ResponseWriter, serve func(http.ResponseWriter)) { serve(w) })
		s.deploy(t, "").require(t, 1, argocdtest.LongReason)
		assert.EqualValues(t, 1, patches.Load())
	})
}
