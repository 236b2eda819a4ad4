//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/argocd/argocdtest"
)

const header = "apiVersion: release-fn.dev/v1alpha1\nkind: Release\nmetadata: {name: shop}\n"

type alertmanager string

func newAlertmanager(t *testing.T) alertmanager {
	dir := t.TempDir()
	config := write(t, dir, "config.yaml", `{route: {receiver: none}, receivers: [{name: none}],
inhibit_rules: [{source_matchers: [alertname=Outage], target_matchers: [alertname=Inhibited]}]}`)
	return alertmanager("http://" + serve(t, func(address string) []string {
		return []string{"prometheus-alertmanager", "--config.file", config, "--storage.path", dir, "--web.listen-address", address, "--cluster.listen-address="}
	}))
}

func (a alertmanager) post(t *testing.T, what, body string) {
	reply, err := http.Post(string(a)+"/api/v2/"+what, "application/json", strings.NewReader(body))
	require.NoError(t, err)
	require.NoError(t, reply.Body.Close())
	require.Equal(t, http.StatusOK, reply.StatusCode)
}

// span gives the times of something that began an hour ago.
func span(left time.Duration) string {
	return fmt.Sprintf(`"startsAt": %q, "endsAt": %q`, time.Now().Add(-time.Hour).Format(time.RFC3339), time.Now().Add(left).Format(time.RFC3339Nano))
}

func (a alertmanager) alert(t *testing.T, name string, left time.Duration) {
	a.post(t, "alerts", fmt.Sprintf(`[{"labels": {"alertname": %q}, %s}]`, name, span(left)))
}

func gatesCommand(t *testing.T, gates string) string {
	return "release-fn gates --allow-containers --container-engine podman -r " + write(t, t.TempDir(), "release.yaml", header+"spec: {gates: ["+gates+"]}")
}

func TestAlertmanager(t *testing.T) {
	a := newAlertmanager(t)
	for _, name := range []string{"Outage", "Inhibited", "Silenced", "Watchdog"} {
		a.alert(t, name, time.Hour)
	}
	a.alert(t, "Resolved", -time.Minute)
	a.post(t, "silences", `{"matchers": [{"name": "alertname", "value": "Silenced|Watchdog", "isRegex": true}], "createdBy": "test", "comment": "test", `+span(time.Hour)+`}`)
	for gate, code := range map[string]int{
		"[Outage, Other]": 3, "[Inhibited]": 3, "['Out.*']": 3, "['Sil.*']": 0, "[Silenced, Resolved]": 0,
		"[Other], heartbeat: Watchdog": 0, "[Other], heartbeat: Resolved": 4, "[Outage], matchLabels: {env: prod}": 0,
	} {
		o := try(t, gatesCommand(t, "{name: a, prometheus-alerts: "+gate+"}")+" --alertmanager "+string(a))
		assert.Equal(t, code, o.code, "%s: %+v", gate, o)
	}
}

func TestAPromQLThreshold(t *testing.T) {
	dir := t.TempDir()
	server := "http://" + serve(t, func(address string) []string {
		return []string{"prometheus", "--config.file", write(t, dir, "config.yaml", "{}"), "--storage.tsdb.path", dir + "/data", "--web.listen-address", address}
	})
	require.Eventually(t, func() bool { return try(t, gatesCommand(t, "{name: a, url: '"+server+"/-/ready'}")).code == 0 }, time.Minute, 100*time.Millisecond)
	for query, code := range map[string]int{"vector(1 + 1) / 1000": 0, "vector(1 + 1) / 10": 3, `up{job="none"}`: 4, "vector(0) / 0": 3, "sum(": 4} {
		o := try(t, gatesCommand(t, "{name: a, url: '"+server+"/api/v1/query?query="+query+"', expect: 'double(body.data.result[0].value[1]) < 0.01'}"))
		assert.Equal(t, code, o.code, "%s: %+v", query, o)
	}
}

func TestShellGates(t *testing.T) {
	for shell, want := range map[string]struct {
		code int
		says string
	}{
		`cmd: "sh -c 'test \"$0\" = \"a; b\"'", args: ["a; b"]`:                                  {0, "exited 0"},
		`cmd: [sh, -c, 'echo 2 checks failed; exit 7']`:                                          {3, "exited 7: 2 checks failed"},
		`cmd: [sh, -c, '! env | grep hunter2 && test "$(ls /sys/class/net | grep -c eth)" = 0']`: {0, "exited 0"},
		`cmd: missing`: {4, "could not start"},
	} {
		o := try(t, "TOKEN=hunter2 https_proxy=http://me:hunter2@127.0.0.1:9 "+gatesCommand(t, "{name: a, shell: {image: '"+image(t, shellImage)+"', "+shell+"}}"))
		assert.Equal(t, want.code, o.code, "%s: %+v", shell, o)
		assert.Contains(t, o.stdout, want.says)
	}
}

func TestNoContainerIsLeftBehind(t *testing.T) {
	const containers = "podman ps -q --filter ancestor=" + shellImage
	sleeper := "shell: {image: '" + image(t, shellImage) + "', cmd: sleep 600}"
	for _, timeout := range []string{"10ms", "100ms", "2s"} {
		o := try(t, gatesCommand(t, "{name: a, timeout: "+timeout+", "+sleeper+"}"))
		assert.Equal(t, 4, o.code, o)
		assert.Empty(t, sh(t, containers+" -a"))
	}
	cmd := exec.Command("sh", "-c", "exec "+gatesCommand(t, "{name: a, onUnknown: allow, "+sleeper+"}"))
	require.NoError(t, cmd.Start())
	require.Eventually(t, func() bool { return sh(t, containers) != "" }, time.Minute, 50*time.Millisecond)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	assert.EqualError(t, cmd.Wait(), "exit status 1")
	assert.Empty(t, sh(t, containers+" -a"))
}

func TestDeployWaitsForAnAlertAndKeepsThePinnedCommit(t *testing.T) {
	repo, alerts := newRepository(t), newAlertmanager(t)
	argo := argocdtest.New(t, `{"source": {"repoURL": "`+repo.locked+`", "targetRevision": "v40"}}`)
	staging := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"SchemaVersion": 2, "ArtifactName": "shop/web:1.4", "Metadata": {"OS": {"Family": "alpine"}}}`)
	}))
	defer staging.Close()
	dir := t.TempDir()
	write(t, dir, "release.yaml", strings.NewReplacer(
		"https://git.example.com/retail/storefront.git", repo.locked, "https://argocd.example.com", argo.URL,
		"https://staging.example.com", staging.URL, "https://scans.example.com", staging.URL,
		"registry.example.com/acceptance:3", image(t, shellImage), "run-checks", "true", "SlowCheckout]", "SlowCheckout]\n    interval: 100ms",
	).Replace(read(t, "examples/gates/release.yaml"))+"---\n{apiVersion: release-fn.dev/v1alpha1, kind: Blocklist, metadata: {name: none}}")
	pinned := repo.git(t, "git rev-parse v41^{commit}")
	alerts.alert(t, "SlowCheckout", time.Hour)
	gitServer, err := url.Parse(repo.locked)
	require.NoError(t, err)

	var status strings.Builder
	cmd := exec.CommandContext(t.Context(), "release-fn", "deploy", "-r", dir, "examples/quickstart/manifests", "-o", "yaml", "--sync", "--timeout", "2m",
		"--now", "2027-03-01T12:00:00Z", "--alertmanager", string(alerts), "--allow-containers", "--container-engine", "podman")
	cmd.Env = append(os.Environ(), "ARGOCD_SERVER="+argo.URL, "ARGOCD_AUTH_TOKEN="+argocdtest.Token, "RELEASE_FN_TOKENS=http://"+gitServer.Host+"="+password)
	cmd.Stdout = &status
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	progress := bufio.NewScanner(stderr)
	for !strings.HasPrefix(progress.Text(), "Waiting: quiet-staging is closed (firing: SlowCheckout)") {
		require.True(t, progress.Scan(), "it ended without waiting")
		t.Log(progress.Text())
	}
	_, writes, _ := argo.State()
	assert.Zero(t, writes)

	repo.git(t, "git tag -fam moved v41 main")
	alerts.alert(t, "SlowCheckout", 0)
	for progress.Scan() {
		t.Log(progress.Text())
	}
	require.NoError(t, cmd.Wait())
	assert.Regexp(t, `sha: "?`+pinned+`"?\nstate: Released`, status.String())
	application, _, syncs := argo.State()
	assert.JSONEq(t, `{"spec": {"source": {"repoURL": "`+repo.locked+`", "targetRevision": "`+pinned+`", "path": "manifests/prod"}}}`, application)
	assert.Equal(t, 1, syncs)
}
