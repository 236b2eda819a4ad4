//go:build unix

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// manyObjects is larger than a pipe holds.
func manyObjects(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "---\napiVersion: v1\nkind: Pod\nmetadata: {name: p%d}\nspec:\n  containers:\n  - {name: a, image: b}\n", i)
	}
	return text.String()
}

func TestOutputIsTheSameOnAnyNumberOfCores(t *testing.T) {
	release := t.TempDir() + "/release.yaml"
	for _, mutation := range []string{
		`{type: celTransform, inline: '{"spec": {"hostnam": object.metadata.transformList(k, v, k)[0]}}'}`,
		`{type: jsonPatch, target: {name: 'p.*7'}, patches: [{op: remove, path: /a}]}`,
	} {
		require.NoError(t, os.WriteFile(release, []byte(asRelease("mutations: ["+mutation+"]")), 0o600))
		outputs := map[string]bool{}
		for _, cores := range []string{"1", "2", "8"} {
			cmd := exec.Command("release-fn", "render", "-r", release)
			cmd.Stdin, cmd.Env = strings.NewReader(manyObjects(3000)), append(cmd.Environ(), "GOMAXPROCS="+cores)
			out, _ := cmd.CombinedOutput() // both mutations fail
			require.Contains(t, string(out), "more like this")
			outputs[string(out)] = true
		}
		assert.Len(t, outputs, 1)
	}
}

func TestAFullDiskIsAFailure(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("there is no /dev/full")
	}
	defer full.Close()
	const release, manifests = "examples/quickstart/release.yaml", "examples/quickstart/manifests"
	for _, args := range [][]string{
		{}, {"--help"}, {"version"}, {"schema"}, {"completion", "bash"}, {"render", "-r", release, manifests}, {"diff", "-r", release, manifests},
		{"gates", "-r", release}, {"derive", manifests, manifests}, {"mutations", "get", release}, {"validate", release, "--results", "/dev/full"},
	} {
		var stderr strings.Builder
		cmd := exec.Command("release-fn", args...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(read(t, "testdata/resourcelist.yaml")), full, &stderr
		assert.EqualError(t, cmd.Run(), "exit status 1", args)
		assert.Contains(t, stderr.String(), "no space left", args)
	}
}

func TestAClosedPipeOrASignalIsAFailure(t *testing.T) {
	for _, signal := range []os.Signal{nil, os.Interrupt, syscall.SIGTERM} {
		cmd := exec.Command("release-fn", "render", "-r", "examples/helm/release.yaml")
		cmd.Stdin = strings.NewReader(manyObjects(5000))
		stdout, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		require.True(t, bufio.NewScanner(stdout).Scan())
		if signal == nil {
			require.NoError(t, stdout.Close())
		} else {
			require.NoError(t, cmd.Process.Signal(signal))
		}
		assert.Error(t, cmd.Wait(), signal)
	}
}

func TestALimitNamesTheSameObjectOnAnyNumberOfCores(t *testing.T) {
	release := t.TempDir() + "/release.yaml"
	const mutation = `{type: goTemplate, target: {name: 'p(199|[2-9]..)'}, inline: '{{ range 20 }}{{ printf "%900000d" 1 }}{{ end }}'}`
	require.NoError(t, os.WriteFile(release, []byte(asRelease("mutations: ["+mutation+"]")), 0o600))
	for _, cores := range []string{"1", "8"} {
		cmd := exec.Command("release-fn", "render", "-r", release)
		cmd.Stdin, cmd.Env = strings.NewReader(manyObjects(1000)+"#"+strings.Repeat("large ", 50_000)), append(cmd.Environ(), "GOMAXPROCS="+cores)
		out, _ := cmd.CombinedOutput() // it fails
		assert.Contains(t, string(out), "Pod/p199: a template or expression built", cores)
	}
}

func TestARunThatIsStoppedAndContinuedGivesTheSameResult(t *testing.T) {
	t.Parallel()
	release := t.TempDir() + "/release.yaml"
	require.NoError(t, os.WriteFile(release, []byte(asRelease(`mutations:
- {type: celTransform, inline: '{"spec": {"priority": lists.range(3000).distinct().size()}}'}
- {type: goTemplate, inline: '{{ range 100000 }}{{ end }}spec: {hostname: a}'}`)), 0o600))
	var out strings.Builder
	cmd := exec.Command("release-fn", "render", "-r", release)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(manyObjects(10)), &out, &out
	require.NoError(t, cmd.Start())
	time.Sleep(200 * time.Millisecond)
	require.NoError(t, cmd.Process.Signal(syscall.SIGSTOP))
	time.Sleep(5 * time.Second)
	require.NoError(t, cmd.Process.Signal(syscall.SIGCONT))
	require.NoError(t, cmd.Wait(), out.String())
	assert.Equal(t, 10, strings.Count(out.String(), "priority: 3000"))
}
