package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/view"
)

func (a *app) gatesCommand() *cobra.Command {
	var waits bool
	cmd := &cobra.Command{
		Use:   "gates [-r FILE]... [PATH]...",
		Short: "Judge a Release's gates",
		Long: `Gates judges the Release's gates, and exits 0 if they all pass, 3 if one is closed,
and 4 if none is closed but one is unknown. It may use the network.

The PATHs are the objects before the Release is applied; a security gate needs a
report for each of their images. It reads stdin only for the path -.`,
		Example: `  release-fn gates -r release.yaml --now 2027-03-01T09:00:00Z
  release-fn gates -r release.yaml -r policy.yaml --require production --wait manifests/`,
	}
	a.judges(cmd, func(ctx context.Context, run *pipeline.Run, wait gate.Wait) (gate.Status, error) {
		if waits {
			return run.Wait(ctx, wait)
		}
		if cmd.Flags().Changed("timeout") {
			return gate.Status{}, usagef("--timeout needs --wait")
		}
		return run.Judge(ctx)
	})
	cmd.Flags().BoolVar(&waits, "wait", false, "judge again until every gate passes")
	return cmd
}

// judges makes a command run the mutations, then judge, then show the status.
func (a *app) judges(cmd *cobra.Command, judge func(context.Context, *pipeline.Run, gate.Wait) (gate.Status, error)) {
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
		job.ObjectsOptional = true
		run := pipeline.Mutate(cmd.Context(), job)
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

// conclude writes the results file, and returns the exit code of a status.
func (a *app) conclude(run *pipeline.Run, status gate.Status, err error) error {
	failure := report.Of(err)
	run.Add(status.Verdicts.Results(run.Release.Object, true))
	_, gaveUp := errors.AsType[gate.GaveUp](err)
	failure = append(failure, a.save(append(run.Results, failure...))...)
	switch failure.Print(a.Stderr); {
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
		if text := view.Blocking(status); text != last || time.Since(told) > time.Minute {
			last, told = text, time.Now()
			a.sayf("%s: %s. Next look in %s.", status.Phase, text, pause.Round(100*time.Millisecond))
		}
	}
}

func (a *app) sayf(format string, args ...any) {
	_, _ = fmt.Fprintln(a.Stderr, report.Line(fmt.Sprintf(format, args...))) // there is nowhere left to report to
}

// addGateFlags adds the flags of every command that judges gates.
func (a *app) addGateFlags(cmd *cobra.Command) {
	options := &a.options.Gates
	shared(cmd, func(flags *pflag.FlagSet) {
		flags.StringArrayVar(&options.Require, "require", nil, "add the gates of the GateSet called `NAME`")
		flags.StringArrayVar(&options.Override, "override", nil, "pass the gate called `NAME` unasked; needs --reason")
		flags.StringVar(&options.Reason, "reason", "", "the `TEXT` that says why a gate is overridden")
		flags.Var(timeValue{&options.Now}, "now", "judge as at `TIME`, such as 2027-03-01T09:00:00Z")
		flags.Var(timeValue{&options.Since}, "since", "count age gates from `TIME`")
		flags.StringVar(&options.Alertmanager, "alertmanager", "", "the `URL` of the Alertmanager for gates that name none")
		flags.BoolVar(&options.Containers, "allow-containers", false, "let shell gates run containers")
		flags.Var(choice{&options.Engine, []string{"docker", "podman"}}, "container-engine", "the program that runs them (default: whichever works)")
	})
}

// addHintFlags adds the flags of the commands in which gates are hints by default.
func (a *app) addHintFlags(cmd *cobra.Command) {
	a.addGateFlags(cmd)
	shared(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&a.options.Enforce, "enforce", false, "fail if a gate is not open")
	})
}
