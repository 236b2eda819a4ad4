package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/cli"
)

// inFolder makes a new working folder that holds some files.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
}

func TestALinkedFolderIsReadOnce(t *testing.T) {
	inFolder(t, map[string]string{"release.yaml": header + "mutations: []\n", "base/a.yaml": account, "in/notes.txt": ""})
	for link, target := range map[string]string{"in/base": "../base", "in/again": "../base", "base/cycle": "../in"} {
		require.NoError(t, os.Symlink(target, link))
	}
	assert.Equal(t, 1, strings.Count(run(t, "", "render", "-r", "release.yaml", "in").stdout, "name: web"))
	assert.Equal(t, 1, strings.Count(run(t, "", "render", "-r", "release.yaml", "in", "base/a.yaml").stdout, "name: web"))
	for _, dangling := range []string{"in/file.yaml", "in/folder"} {
		require.NoError(t, os.Symlink("gone", dangling))
		run(t, "", "render", "-r", "release.yaml", "in").require(t, 1, dangling)
	}
}

func TestResultsOverwriteNoInput(t *testing.T) {
	files := map[string]string{
		"release.yaml": header + "mutations: [{type: jsonPatch, from: {kind: File, path: patch.yaml}}]\n",
		"patch.yaml":   "[{op: add, path: /metadata/labels/a, value: b}]\n", "in/a.yaml": account, "ca.pem": "roots", "piped.yaml": account,
	}
	inFolder(t, files)
	require.NoError(t, os.Symlink("in/a.yaml", "soft"))
	require.NoError(t, os.Link("in/a.yaml", "hard"))
	for _, results := range []string{"release.yaml", "patch.yaml", "in/a.yaml", "soft", "hard", "ca.pem", "piped.yaml"} {
		stdin, err := os.Open("piped.yaml")
		require.NoError(t, err)
		var stdout, stderr strings.Builder
		args := []string{"render", "-r", "release.yaml", "--ca-file", "ca.pem", "--results", results, "in"}
		assert.NotZero(t, cli.Run(t.Context(), cli.Process{Args: args, Stdin: stdin, Stdout: &stdout, Stderr: &stderr}))
		require.NoError(t, stdin.Close())
		assert.Contains(t, stderr.String(), "would overwrite an input")
		assert.Empty(t, stdout.String())
		for name, text := range files {
			require.Equal(t, text, read(t, name))
		}
	}
}

func TestEditsSideBySideLoseNoWrite(t *testing.T) {
	inFolder(t, map[string]string{"release.yaml": header + "mutations: []\n"})
	const editors = 20
	var group sync.WaitGroup
	for i := range editors {
		group.Go(func() {
			run(t, fmt.Sprintf("- {type: syncWave, waveStrategy: {wave: %d}}\n", i), "mutations", "add", "release.yaml")
		})
	}
	group.Wait()
	assert.Equal(t, editors, strings.Count(read(t, "release.yaml"), "syncWave"))
	left, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, left, 1)
}
