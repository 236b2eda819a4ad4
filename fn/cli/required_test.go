package cli_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// writeAll stores files in a new folder, and returns its path with a slash.
func writeAll(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir + string(filepath.Separator)
}

func ours(kind, name, spec string) string {
	return "---\n{apiVersion: release-fn.dev/v1alpha1, kind: " + kind + ", metadata: {name: " + name + "}, spec: " + spec + "}\n"
}

func scanOf(findings string) string {
	return `{"SchemaVersion": 2, "ArtifactName": "web:1", "Metadata": {"OS": {"Family": "debian"}}, "Results": [{"Class": "os-pkgs", "Vulnerabilities": [` + findings + `]}]}`
}

var (
	cleanScan    = scanOf("")
	criticalScan = scanOf(`{"VulnerabilityID": "CVE-1", "Severity": "CRITICAL"}`)
)

const webPod = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: a, image: 'web:1'}]}}\n"

func scansIn(namespace, report string) string {
	return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: scans, namespace: '" + namespace + "'}, data: {scan.json: '" + report + "'}}\n"
}

func TestAnAuthorCannotOpenARequiredGate(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/staging" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	const release = "{apiVersion: release-fn.dev/v1alpha1, kind: Release, metadata: {name: staging, namespace: shop, creationTimestamp: '2020-01-01T00:00:00Z'}, spec: {cluster: {name: staging}}}\n"
	const fromConfigMap = "security: {cves: {high: 0}, from: {kind: ConfigMap, name: scans, path: scan.json}}"
	for name, c := range map[string]struct {
		gate, policy, authors string
		args                  []string
		exit                  int
	}{
		"by a file":                {gate: "security: {cves: {high: 0}, from: {kind: File, path: scan.json}}", exit: 3},
		"by a namesake":            {gate: fromConfigMap, policy: scansIn("", criticalScan), authors: scansIn("shop", cleanScan), exit: 3},
		"by a ConfigMap it lacks":  {gate: fromConfigMap, authors: scansIn("", cleanScan), exit: 4},
		"by an empty Blocklist":    {gate: "blocklist: [shop]", authors: ours("Blocklist", "mine", "{}"), exit: 4},
		"by a Gate":                {gate: "blocklist: [shop]", authors: ours("Gate", "shop", "{age: 1s, since: 2020-01-01}"), exit: 4},
		"by hiding a Gate":         {gate: "blocklist: [shop]", policy: ours("Blocklist", "theirs", "{}"), authors: ours("Gate", "shop", "{age: 1h, since: 2999-01-01}"), exit: 4},
		"by the Release's cluster": {gate: "url: '" + server + "/{{ .cluster.name }}'", exit: 4},
		"by the Release's name":    {gate: "url: '" + server + "/{{ .self.name }}'", exit: 4},
		"by the Release's age":     {gate: "age: 1h", exit: 4},
		"by a Cluster": {
			gate: "url: '" + server + "/{{ .cluster.env }}'", authors: ours("Cluster", "eu", "{metadata: {env: staging}}"), args: []string{"--cluster", "eu"}, exit: 4,
		},
		"but the caller can": {gate: "url: '" + server + "/{{ .cluster.env }}'", args: []string{"--set", "env=staging"}},
		"and so can the policy": {
			gate: "url: '" + server + "/{{ .cluster.env }}'", policy: ours("Cluster", "eu", "{metadata: {env: staging}}"), args: []string{"--cluster", "eu"},
		},
	} {
		// The author's objects may stand with the Release, in another -r file, or among the manifests.
		for _, place := range []string{"shop/release.yaml", "shop/more/support.yaml", "shop/web.yaml"} {
			t.Run(name+" in "+place, func(t *testing.T) {
				files := map[string]string{
					"shop/release.yaml": release, "shop/more/support.yaml": "", "shop/web.yaml": webPod, "shop/scan.json": cleanScan,
					"policy.yaml": ours("GateSet", "production", "{gates: [{name: g, "+c.gate+"}]}") + c.policy, "scan.json": criticalScan,
				}
				files[place] += c.authors
				dir := writeAll(t, files)
				args := []string{"gates", "-r", dir + "shop/release.yaml", "-r", dir + "shop/more", "-r", dir + "policy.yaml", "--require", "production", dir + "shop/web.yaml"}
				run(t, "", append(args, c.args...)...).require(t, c.exit)
			})
		}
	}
}

func TestAFileIsFoundBesideTheSetThatNamesIt(t *testing.T) {
	dir := writeAll(t, map[string]string{
		"shop/release.yaml": header + "spec: {gates: [{extend: scans}]}", "shop/scan.json": cleanScan, "sets/scan.json": criticalScan,
		"sets/set.yaml": ours("GateSet", "scans", "{gates: [{name: g, security: {cves: {high: 0}, from: {kind: File, path: scan.json}}}]}"),
	})
	run(t, webPod, "gates", "-r", dir+"shop/release.yaml", "-r", dir+"sets/set.yaml", "-").require(t, 3, "1 critical")
}

func TestGatesReadTheManifestsOnStdin(t *testing.T) {
	dir := writeAll(t, map[string]string{
		"release.yaml": header + "spec: {gates: [{name: g, security: {cves: {high: 0}, from: {kind: File, path: scan.json}}}]}", "scan.json": cleanScan,
	})
	run(t, webPod, "gates", "-r", dir+"release.yaml").require(t, 0)
	run(t, "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: other}]}}", "gates", "-r", dir+"release.yaml").require(t, 4, "other")
}
