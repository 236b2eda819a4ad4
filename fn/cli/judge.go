package cli

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/source"
	"github.com/release-fn/release-fn/fn/internal/view"
)

// judges makes a command run the mutations, then judge, then show the status.
func (a *app) judges(cmd *cobra.Command, judge func(context.Context, *pipeline.Result, gate.Wait) (gate.Status, error)) {
	wait := gate.Wait{Progress: a.progress()}
	a.addReleaseFlag(cmd)
	a.addContextFlags(cmd)
	a.addNetworkFlags(cmd)
	a.addGateFlags(cmd)
	output := addOutputFlag(cmd, "table", "yaml", "json")
	cmd.Flags().DurationVar(&wait.Timeout, "timeout", time.Hour, "how long to wait for the gates")
	cmd.PreRun = func(*cobra.Command, []string) { a.network.allowed = true }
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(paths)+len(a.releases) == 0 {
			return usagef("name the Release's file with -r")
		}
		job, err := a.job(cmd.Context(), paths)
		if err != nil {
			return err
		}
		run, err := a.mutateForGates(cmd.Context(), job)
		if err != nil {
			return err
		}
		if run.Results.Failed() {
			return a.finish(run.Results)
		}
		run.Results.Print(a.Stderr)
		status, err := judge(cmd.Context(), run, wait)
		if status.Phase == "" {
			return err
		}
		_, _ = io.WriteString(cmd.OutOrStdout(), view.Status(status, *output, a.palette())) // Run sees a failure
		return a.conclude(run, status, err)
	}
}

// mutateForGates runs the mutations on the objects given. With none given, and a
// gate that needs some, it takes those on stdin.
func (a *app) mutateForGates(ctx context.Context, job pipeline.Job) (*pipeline.Result, error) {
	job.ObjectsOptional, job.Git = true, &source.Repositories{Web: job.Web}
	run := pipeline.Mutate(ctx, job)
	if len(job.Input) > 0 || !run.Plan.NeedsObjects() || isTerminal(a.Stdin) || slices.Contains(a.releases, "-") {
		return run, nil
	}
	piped, err := a.read(ctx, "-")
	if err != nil || strings.TrimSpace(piped.Text) == "" {
		return run, err
	}
	job.Input = []manifest.File{piped}
	return pipeline.Mutate(ctx, job), nil
}

// conclude writes the results file, and returns the exit code of a status.
func (a *app) conclude(run *pipeline.Result, status gate.Status, err error) error {
	failure := report.Of(err)
	run.Add(status.Verdicts.Results(run.Plan.Release.Object, true))
	_, gaveUp := errors.AsType[gate.GaveUp](err)
	failure = append(failure, a.save(append(run.Results, failure...))...)
	failure.Print(a.Stderr)
	switch {
	case len(failure) > 1, len(failure) == 1 && !gaveUp:
		return exitFailed
	case gaveUp && !run.Results.Failed():
		return exitUnknown // the time ran out in the middle of a pass
	}
	return exitOf(run.Results)
}

// progress returns a function that tells of each change in what a wait is waiting for.
func (a *app) progress() func(gate.Status, time.Duration) {
	var last string
	var told time.Time
	return func(status gate.Status, pause time.Duration) {
		text := view.Blocking(status)
		if text != last || time.Since(told) > time.Minute {
			last, told = text, time.Now()
			a.sayf("%s: %s. Next look in %s.", status.Phase, text, pause.Round(100*time.Millisecond))
		}
	}
}
