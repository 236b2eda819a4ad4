package deploy

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/release-fn/release-fn/fn/internal/argocd"
	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/git"
)

const (
	// The pause between two looks at the application grows by half each time.
	firstPause, longestPause = 20 * time.Millisecond, 2 * time.Second
	rollbackTimeout          = 5 * time.Minute
)

var errSourcesChanged = errors.New("someone else has changed its sources")

// failure is a rollout that did not end healthy. Only that is a cause to roll back.
type failure struct{ error }

// rollOut sees the change through. On a failure it sets the status, and rolls back if asked to.
func (d *deployment) rollOut(ctx context.Context, state argocd.State, status *gate.Status) error {
	err := d.follow(ctx, state)
	_, failed := errors.AsType[failure](err)
	if !failed {
		return err
	}
	status.Phase, status.Reason = gate.Failed, err.Error()
	if !d.Rollback {
		return err
	}
	if d.change.Empty() {
		return fmt.Errorf("%w; it had this commit before, so there is nothing to roll back", err)
	}
	if problem := d.app.Apply(ctx, d.change.Reversed()); problem != nil {
		return fmt.Errorf("%w; it was not rolled back: %w", err, problem)
	}
	status.RolledBack = true
	d.Say("Rolled back application %s: %s.", d.app, d.change.Reversed())
	if !git.IsCommit(status.Previous) {
		d.Say("It follows %s again, which may by now lead to the commit that failed.", status.Previous)
	}
	if problem := d.syncBack(ctx); problem != nil {
		return fmt.Errorf("%w; its revision was restored, but it was not synced to that: %w", err, problem)
	}
	return err
}

// follow starts a sync where one is needed, and waits until the commit is live and healthy.
func (d *deployment) follow(ctx context.Context, state argocd.State) error {
	ctx, cancel := context.WithTimeoutCause(ctx, d.Timeout, failure{fmt.Errorf("the rollout timed out after %s", d.Timeout)})
	defer cancel()
	switch {
	case state.SyncsItself() && d.Sync:
		d.Say("It syncs by itself, so no sync is requested, and its own policy decides on pruning.")
	case d.Sync:
		if err := d.sync(ctx, d.change.To); err != nil {
			return err
		}
	case !state.SyncsItself():
		d.Say("Nothing will sync it: it has no auto-sync, and --sync was not given.")
		return nil
	}
	if d.NoWait {
		return nil
	}
	return d.watch(ctx, d.change.To, func(state argocd.State) (string, error) {
		outcome, reason := state.Rollout(d.change.To)
		switch outcome {
		case argocd.Pending:
			return reason, nil
		case argocd.Failed:
			return "", failure{errors.New(reason)}
		}
		d.Say("Commit %s is live and healthy.", d.to.Commit)
		return "", nil
	})
}

// sync waits out a running operation, and then starts a sync to the pins.
func (d *deployment) sync(ctx context.Context, pins []argocd.Pin) error {
	const busy = "another operation is in progress"
	return d.watch(ctx, pins, func(state argocd.State) (string, error) {
		if state.Busy() {
			return busy, nil
		}
		err := d.app.Sync(ctx, d.Prune)
		switch {
		case errors.Is(err, argocd.ErrBusy):
			return busy, nil
		case argocd.IsPassing(err):
			return err.Error(), nil
		case err != nil:
			return "", failure{fmt.Errorf("the sync did not start: %w", err)}
		}
		d.synced = true
		d.Say("Started a sync.")
		return "", nil
	})
}

// syncBack gets the restored revision into the cluster. An operation for the bad commit would hold it up.
func (d *deployment) syncBack(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, rollbackTimeout, fmt.Errorf("timed out after %s", rollbackTimeout))
	defer cancel()
	state, err := d.app.Get(ctx)
	running := err == nil && state.BusyWith(d.change.To)
	if running {
		d.Say("Ending the operation for the commit that failed.")
		err = d.app.Terminate(ctx)
	}
	if err != nil || state.SyncsItself() || !d.synced && !running {
		return err
	}
	return d.sync(ctx, d.change.From)
}

// watch reads the application again and again, for as long as it has the pins and
// look returns something to wait for. A passing fault is waited out too.
func (d *deployment) watch(ctx context.Context, pins []argocd.Pin, look func(argocd.State) (waitingFor string, err error)) error {
	last, told := "Argo CD has not answered", time.Time{}
	for pause := firstPause; ; pause = min(pause*3/2, longestPause) {
		waitingFor, err := d.lookOnce(ctx, pins, look)
		if waitingFor == "" {
			return err
		}
		if ctx.Err() == nil && (waitingFor != last || time.Since(told) > time.Minute) {
			last, told = waitingFor, time.Now()
			d.Say("Waiting: %s.", last)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w: %s", context.Cause(ctx), last)
		case <-time.After(pause):
		}
	}
}

func (d *deployment) lookOnce(ctx context.Context, pins []argocd.Pin, look func(argocd.State) (string, error)) (string, error) {
	state, err := d.app.Get(ctx)
	if argocd.IsPassing(err) {
		return err.Error(), nil
	}
	if err != nil {
		return "", err
	}
	if err := state.Holds(pins); err != nil {
		return "", fmt.Errorf("%w; it is left as they set it", err)
	}
	return look(state)
}
