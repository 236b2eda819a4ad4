package pipeline

import (
	"context"
	"errors"

	"github.com/release-fn/release-fn/fn/internal/gate"
)

func (r *Run) gateEnv() gate.Env {
	return gate.Env{Options: r.job.Gates, Web: r.job.Web, Images: r.images}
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
