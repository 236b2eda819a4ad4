package argocd

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// recorded reads a reply of Argo CD 3.5.1.
func recorded[T any](t *testing.T, name string) (reply T) {
	data, err := os.ReadFile("testdata/" + name + ".json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &reply))
	return reply
}

func TestRolloutOnRecordedReplies(t *testing.T) {
	const healthy = "live-and-healthy-commit-changed-nothing"
	for _, c := range []struct {
		reply, edit string
		want        Outcome
		says        string
	}{
		{reply: healthy, want: Live},
		{reply: "live-and-healthy-multi-source", want: Live},
		{reply: "patch-reply-old-status-still-synced-healthy", want: Pending, says: "not yet compared"},
		{reply: "op-succeeded-but-health-is-still-the-old", want: Pending, says: "OutOfSync"},
		{reply: "auto-sync-failing-but-phase-running", want: Pending, says: "spec.replicas: Invalid value: -1"},
		{reply: "degraded", want: Failed, says: `Deployment/prune/web is Degraded: Deployment "web" exceeded its progress deadline`},
		{reply: "out-of-sync-prune-skipped", want: Failed, says: "ConfigMap/auto/extra"},
		{reply: "plugin-render-error-unknown-healthy", want: Failed, says: `did you mean "jsonPatch"?`},
		{reply: "postsync-hook-failed-yet-synced-healthy", want: Failed, says: "Job/manual/migrate: Job has reached the specified backoff limit"},

		// What an earlier commit left on show.
		{reply: healthy, edit: `{"status": {"operationState": {"phase": "Failed"}}}`, want: Live},
		{reply: healthy, edit: `{"status": {"operationState": {"phase": "Failed"}, "conditions": [{"type": "SyncError"}]}}`, want: Pending},
		{reply: "degraded", edit: `{"status": {"sync": {"status": "OutOfSync"}}}`, want: Pending},
		{reply: "degraded", edit: `{"spec": {"source": {"path": "new"}}}`, want: Pending},
		{reply: "postsync-hook-failed-yet-synced-healthy", edit: `{"operation": {}}`, want: Pending},

		{reply: healthy, edit: `{"status": {"operationState": {"phase": "Terminating"}}}`, want: Pending},
		{reply: healthy, edit: `{"status": {"sync": {"revision": "other"}}}`, want: Pending},
		{reply: healthy, edit: `{"status": {"conditions": [{"type": "OrphanedResourceWarning"}]}}`, want: Live},
		{reply: "live-and-healthy-multi-source", edit: `{"status": {"sync": {"revisions": ["6fdb36dab2c1625690f535d263b063c719762d99"]}}}`, want: Pending},
	} {
		t.Run(c.reply+c.edit, func(t *testing.T) {
			state := recorded[State](t, c.reply)
			if c.edit != "" {
				require.NoError(t, json.Unmarshal([]byte(c.edit), &state))
			}
			outcome, reason := state.Rollout(state.pins())
			assert.Equal(t, c.want, outcome, reason)
			assert.Contains(t, reason, c.says)
		})
	}
}

func TestRecordedErrorsAreNotPassingFaults(t *testing.T) {
	want := map[string]error{"patch-test-op-failed": errTestFailed, "sync-operation-running": ErrBusy}
	replies := recorded[map[string]struct {
		HTTP int
		Body struct{ Message string }
	}](t, "error-bodies")
	require.Len(t, replies, 4)
	for name, reply := range replies {
		assert.Equal(t, want[name], kindOf(reply.HTTP, reply.Body.Message), name)
	}
}
