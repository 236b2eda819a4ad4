package gate

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// cleanUpTime bounds the removal of a container, which goes on after an interrupt.
const cleanUpTime = 30 * time.Second

func (e entry) shell() check {
	image := e.Shell.Image
	_, err := name.ParseReference(image)
	if err != nil || strings.HasPrefix(image, "-") {
		e.failf(tree.Path{"shell", "image"}, "%q is not the name of an image", image)
	}
	return func(ctx context.Context, env Env) Verdict {
		if env.held != nil {
			return unknown("%w", env.held)
		}
		if !env.Containers {
			return unknown("%w: pass --allow-containers, or set RELEASE_FN_ALLOW_CONTAINERS=true", errNotAsked)
		}
		if e.Shell.Network && env.Web == nil {
			return unknown("%w", env.network())
		}
		engine := findEngine(ctx, env)
		if engine == "" {
			return unknown("neither docker nor podman is on the PATH")
		}
		return runContainer(ctx, engine, *e.Shell)
	}
}

// findEngine prefers docker, unless podman is there too and docker has no daemon.
func findEngine(ctx context.Context, env Env) string {
	if env.Engine != "" {
		return env.Engine
	}
	installed := slices.DeleteFunc([]string{"docker", "podman"}, func(engine string) bool {
		_, err := exec.LookPath(engine)
		return err != nil
	})
	if len(installed) == 2 && exec.CommandContext(ctx, "docker", "version").Run() != nil {
		return "podman"
	}
	return cmp.Or(installed...)
}

func runArguments(engine, container string, s schema.Shell) []string {
	args := []string{"run", "--rm", "--name", container, "--security-opt", "no-new-privileges", "--stop-timeout", "0"}
	if !s.Network {
		args = append(args, "--network", "none")
	}
	if engine == "podman" {
		args = append(args, "--http-proxy=false") // it would pass on our proxy variables, passwords and all
	}
	if len(s.Cmd) == 0 {
		return slices.Concat(args, []string{s.Image}, s.Args)
	}
	return slices.Concat(args, []string{"--entrypoint", s.Cmd[0], s.Image}, s.Cmd[1:], s.Args)
}

func runContainer(ctx context.Context, engine string, s schema.Shell) Verdict {
	container := "release-fn-" + strings.ToLower(rand.Text())
	remove := func() error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
		defer cancel()
		return exec.CommandContext(ctx, engine, "rm", "-f", container).Run()
	}
	var output tail
	cmd := exec.CommandContext(ctx, engine, runArguments(engine, container, s)...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, time.Second
	// Killing the client leaves the container running, and it may not exist yet
	// at the first try, so it is removed before and after.
	cmd.Cancel = func() error { return errors.Join(remove(), cmd.Process.Kill()) }
	err := cmd.Run()

	var v Verdict
	code := cmd.ProcessState.ExitCode()
	switch {
	case ctx.Err() != nil || code < 0:
		_ = remove() // it fails if the container is gone already
		v = unknown("%s: %w", s.Image, cmp.Or(context.Cause(ctx), err))
	case code == 0:
		return open("%s exited 0", s.Image)
	case code >= 125 && code <= 127: // the engine's own codes
		return unknown("%s could not start %s (exit %d): %s", engine, s.Image, code, output.lastLine())
	default:
		v = closed("%s exited %d", s.Image, code)
	}
	v.Output = output.lastLine()
	return v
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 4096
	*t = append(*t, p...)
	*t = slices.Delete(*t, 0, max(len(*t)-kept, 0))
	return len(p), nil
}

func (t *tail) lastLine() string {
	for _, line := range slices.Backward(strings.Split(string(*t), "\n")) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.Contains(line, "'docker run --help'") {
			return report.Shorten(line, 300)
		}
	}
	return ""
}
