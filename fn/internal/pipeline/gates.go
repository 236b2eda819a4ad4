package pipeline

import (
	"context"
	"errors"

	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/report"
)

func (r *Run) gateEnv() gate.Env {
	return gate.Env{Options: r.job.Gates, Web: r.job.Web, Images: r.images, Git: r.Sources.Git}
}

// Judge judges the gates once.
func (r *Run) Judge(ctx context.Context) (gate.Status, error) {
	return r.gates.Judge(ctx, r.gateEnv()).Status(), context.Cause(ctx)
}

// Wait judges the gates until they all pass at once.
func (r *Run) Wait(ctx context.Context, w gate.Wait) (gate.Status, error) {
	verdicts, err := r.gates.Wait(ctx, r.gateEnv(), w)
	status := verdicts.Status()
	if err != nil {
		status.Phase = gate.Errored
	}
	if _, gaveUp := errors.AsType[gate.GaveUp](err); gaveUp {
		status.Phase = gate.Failed
	}
	return status, err
}

// Render runs the mutations, then judges the gates once and adds their results.
func Render(ctx context.Context, job Job) *Run {
	run := Mutate(ctx, job)
	if !run.Results.Failed() {
		status, err := run.Judge(ctx)
		run.Add(status.Verdicts.Results(run.Release.Object, job.Enforce || run.Release.Spec.GatePolicy == "enforce"))
		run.Add(report.Of(err))
	}
	return run
}

// Job returns the job that the run was given.
func (r *Run) Job() Job { return r.job }
