package deploy_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/cli"
	"github.com/release-fn/release-fn/fn/internal/argocd/argocdtest"
	"github.com/release-fn/release-fn/fn/internal/git/gittest"
)

// TestMain puts the command line on the PATH as release-fn.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"release-fn": func() {
		os.Exit(cli.Run(context.Background(), cli.Process{Args: os.Args[1:], Environ: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
	}})
}

// staging serves an error rate as Prometheus does, and a scan of one image as Trivy writes it.
func staging(t *testing.T, errorRate, severity string) string {
	mux := http.NewServeMux()
	mux.HandleFunc("/api/v1/query", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"status": "success", "data": {"resultType": "vector", "result": [{"metric": {}, "value": [1803895200, %q]}]}}`, errorRate)
	})
	mux.HandleFunc("/web:2", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"SchemaVersion": 2, "ArtifactName": "web:2", "Metadata": {"OS": {"Family": "alpine"}},
			"Results": [{"Class": "os-pkgs", "Vulnerabilities": [{"VulnerabilityID": "CVE-2027-1", "Severity": %q}]}]}`, severity)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func TestThePromotionExample(t *testing.T) {
	const soaked, quarterEnd = "2027-03-01T10:00:00Z", "2027-03-29T10:00:00Z"
	for _, c := range []struct {
		name, now, errorRate, severity, says string
		fate                                 argocdtest.Fate
		code, writes                         int
	}{
		{"healthy", soaked, "0.002", "LOW", "Released: 4 of 4 gates passed", argocdtest.Healthy, 0, 1},
		{"Degraded", soaked, "0.002", "LOW", argocdtest.DegradedReason, argocdtest.Degraded, 1, 2},
		{"not soaked", "2027-03-01T09:10:00Z", "0.002", "LOW", `soak +age +closed`, argocdtest.Healthy, 3, 0},
		{"too many errors", soaked, "0.2", "LOW", `error-rate +url +closed`, argocdtest.Healthy, 3, 0},
		{"a critical CVE", soaked, "0.002", "CRITICAL", `scan +security +closed`, argocdtest.Healthy, 3, 0},
		{"a quarter's end", quarterEnd, "0.002", "LOW", `no-quarter-end +scheduled-time +closed`, argocdtest.Healthy, 3, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			repo := filepath.Join(dir, "shop")
			commit := func(image string) string {
				pod := "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: '" + image + "'}]}}"
				return gittest.Commit(t, repo, map[string]string{"manifests/prod/web.yaml": pod})
			}
			live, promoted := commit("web:1"), commit("web:2")
			commit("web:3")
			argo := argocdtest.New(t, fmt.Sprintf(`{"source": {"repoURL": %q, "path": "manifests/prod", "targetRevision": %q}}`, repo, live))
			argo.Fates[promoted] = c.fate
			services := staging(t, c.errorRate, c.severity)
			places := []string{
				"https://git.example.com/shop.git", repo, "https://argocd.example.com", argo.URL,
				"https://prometheus.example.com", services, "https://scans.example.com", services,
			}
			if c.writes == 0 {
				places = append(places, "--timeout 2h", "--timeout 0")
			}
			for _, name := range []string{"promote.sh", "release.yaml", "policy.yaml"} {
				text, err := os.ReadFile("../../../examples/promotion/" + name)
				require.NoError(t, err)
				gittest.Write(t, dir, map[string]string{name: strings.NewReplacer(places...).Replace(string(text))})
			}

			cmd := exec.CommandContext(t.Context(), "sh", filepath.Join(dir, "promote.sh"), promoted, "2027-03-01T09:00:00Z")
			cmd.Env = append(os.Environ(), "ARGOCD_SERVER="+argo.URL, "ARGOCD_AUTH_TOKEN="+argocdtest.Token, "RELEASE_FN_NOW="+c.now)
			output, _ := cmd.CombinedOutput() // the exit code is checked
			require.Equal(t, c.code, cmd.ProcessState.ExitCode(), string(output))
			assert.Regexp(t, c.says, string(output))
			_, writes, _ := argo.State()
			assert.Equal(t, c.writes, writes)
			assert.Equal(t, []string{"", promoted, live}[c.writes], argo.Settle())
		})
	}
}
