package cli_test

import (
	"net/http"
	"os"
	"testing"

	gogit "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// newLocalRepository makes a repository in a folder, and returns a function that commits one file to master.
func newLocalRepository(t *testing.T, dir string) (*gogit.Repository, func(name, text string)) {
	repository, err := gogit.PlainInit(dir, false)
	require.NoError(t, err)
	files, err := repository.Worktree()
	require.NoError(t, err)
	return repository, func(name, text string) {
		assert.NoError(t, os.WriteFile(dir+"/"+name, []byte(text), 0o600))
		_, err := files.Add(name)
		assert.NoError(t, err)
		_, err = files.Commit(name, &gogit.CommitOptions{AllowEmptyCommits: true, Author: &object.Signature{Name: "test"}})
		assert.NoError(t, err)
	}
}

func fluxRepository(spec string) string {
	return "\n---\n{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: r}, spec: {url: repo, " + spec + "}}\n"
}

func TestFluxFieldsAreHonouredOrRefused(t *testing.T) {
	dir := writeAll(t, nil)
	repository, commit := newLocalRepository(t, dir+"repo")
	commit("label.yaml", "metadata: {labels: {from: tag}}")
	head, err := repository.Head()
	require.NoError(t, err)
	_, err = repository.CreateTag("v1.0.0", head.Hash(), nil)
	require.NoError(t, err)
	commit("label.yaml", "metadata: {labels: {from: branch}}")
	for spec, want := range map[string]struct {
		exit int
		says string
	}{
		"provider: generic":                  {0, "from: branch"},
		"ref: {branch: master, tag: v1.0.0}": {0, "from: tag"},
		"ref: {branch: master, semver: ^1}":  {0, "from: tag"},
		"ref: {tag: v1.0.0, semver: ^1}":     {1, "only one of"},
		"verify: {secretRef: {name: keys}}":  {1, "spec.verify is not supported"},
		"provider: azure":                    {1, "spec.provider is not supported"},
		"proxySecretRef: {name: proxy}":      {1, "spec.proxySecretRef is not supported"},
	} {
		release := header + "mutations: [{type: goTemplate, from: {kind: GitRepository, name: r, path: label.yaml}}]" + fluxRepository(spec)
		require.NoError(t, os.WriteFile(dir+"release.yaml", []byte(release), 0o600))
		run(t, webPod, "render", "-r", dir+"release.yaml").require(t, want.exit, want.says)
	}
}

func TestAWaitFetchesGitAgain(t *testing.T) {
	var commit func(name, text string)
	asked := 0
	server := serve(t, func(http.ResponseWriter, *http.Request) {
		asked++
		if asked == 2 {
			commit("scan.json", cleanScan)
		}
	})
	dir := writeAll(t, map[string]string{"release.yaml": header + "spec: {gates: [{name: pass, url: '" + server + "'}, " +
		"{name: g, interval: 10ms, security: {cves: {high: 0}, from: {kind: GitRepository, name: r, path: scan.json}}}]}" + fluxRepository("")})
	_, commit = newLocalRepository(t, dir+"repo")
	commit("scan.json", criticalScan)
	run(t, webPod, "gates", "-r", dir+"release.yaml", "--wait", "--timeout", "20s").require(t, 0, "1 critical", "Ready")
}
