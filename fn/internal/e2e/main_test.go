//go:build e2e

package e2e

import (
	"context"
	"errors"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// scratch holds the binary, and what else outlives a test.
var scratch string

// containersConf lets podman run where limits cannot be raised and cgroups are of the old kind.
const containersConf = `[containers]
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
[engine]
runtime = "runc"
`

// TestMain moves to the repository's root, and puts release-fn on the PATH
// beside a docker that calls podman.
func TestMain(m *testing.M) {
	scratch = filepath.Join(os.TempDir(), "release-fn-e2e-"+time.Now().Format("150405.000000"))
	build := exec.Command("go", "build", "-trimpath", "-o", scratch+"/", ".")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	err := errors.Join(
		os.Chdir("../../.."), build.Run(),
		os.WriteFile(scratch+"/docker", []byte("#!/bin/sh\nexec podman \"$@\"\n"), 0o700),
		os.WriteFile(scratch+"/containers.conf", []byte(containersConf), 0o600),
		os.Setenv("CONTAINERS_CONF", scratch+"/containers.conf"),
		os.Setenv("PATH", scratch+":"+os.Getenv("PATH")),
	)
	if err == nil {
		m.Run()
	}
	if err := errors.Join(err, os.RemoveAll(scratch)); err != nil {
		log.Fatal(err)
	}
}

// outcome is how a command ended.
type outcome struct {
	stdout, stderr string
	code           int
}

// try runs a line of shell.
func try(t *testing.T, line string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-ec", line)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	require.NoError(t, cmd.Start())
	_ = cmd.Wait() // the code says it all
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// sh runs a line of shell that must succeed, and returns its output.
func sh(t *testing.T, line string) string {
	t.Helper()
	o := try(t, line)
	require.Zero(t, o.code, "%s\n%s", line, o.stderr)
	return o.stdout
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

// write stores a text in a folder, and returns the file's path.
func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// serve starts a program on a free loopback port, and returns its address once it listens.
func serve(t *testing.T, command func(address string) []string) string {
	t.Helper()
	address := freeAddress(t)
	words := command(address)
	ctx, stop := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		stop()
		_ = cmd.Wait() // it was killed
	})
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}, 30*time.Second, 20*time.Millisecond, "%s does not listen", words[0])
	return address
}
