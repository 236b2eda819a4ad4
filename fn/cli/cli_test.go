package cli_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/cli"
)

// marker is part of every password, token and Secret in these tests. No message may hold it.
const marker = "hunter2"

const header = "apiVersion: release-fn.dev/v1alpha1\nkind: Release\nmetadata: {name: shop}\n"

type outcome struct {
	stdout, stderr string
	code           int
}

func (o outcome) String() string { return o.stdout + o.stderr }

// run runs a command line. Arguments of the form NAME=value before the command are its environment.
func run(t testing.TB, stdin string, args ...string) outcome {
	t.Helper()
	return runUntil(t.Context(), t, stdin, args...)
}

func runUntil(ctx context.Context, t testing.TB, stdin string, args ...string) outcome {
	t.Helper()
	var environ []string
	for len(args) > 0 && strings.Contains(args[0], "=") {
		environ, args = append(environ, args[0]), args[1:]
	}
	var stdout, stderr strings.Builder
	code := cli.Run(ctx, cli.Process{Args: args, Environ: environ, Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr})
	assert.NotContains(t, stderr.String(), marker)
	return outcome{stdout.String(), stderr.String(), code}
}

func (o outcome) require(t testing.TB, code int, texts ...string) {
	t.Helper()
	require.Equal(t, code, o.code, o.String())
	for _, text := range texts {
		require.Contains(t, o.String(), text)
	}
}

func read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

// write stores a text in a new folder, and returns the file's path.
func write(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func resourceList(release string, items ...string) string {
	return "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems: [" + strings.Join(items, ", ") +
		"]\nfunctionConfig:\n  " + strings.ReplaceAll(strings.TrimSpace(release), "\n", "\n  ") + "\n"
}
