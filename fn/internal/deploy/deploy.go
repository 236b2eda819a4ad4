// Package deploy ships one commit through Argo CD. It pins the Release's ref to a
// commit, has the gates judge that commit's manifests, points the application at
// it, and follows the rollout until the commit is live and healthy or has failed.
package deploy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/release-fn/release-fn/fn/internal/argocd"
	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/git"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/web"
)

// Options are the caller's choices, one for each flag.
type Options struct {
	Login argocd.Login
	// Ref replaces the Release's own, if not empty.
	Ref                                          string
	DryRun, Sync, Prune, NoWait, Rollback, Owned bool
	// Timeout bounds the rollout.
	Timeout time.Duration
	// Say is told of each step that was taken.
	Say func(format string, args ...any)
}

// Repositories reads Git repositories with the Release's credentials.
type Repositories interface {
	Pin(ctx context.Context, address git.Address, ref string) (string, error)
	Checkout(ctx context.Context, address git.Address, commit string) (*git.Snapshot, error)
}

// Job is one deployment.
type Job struct {
	Options
	// Release has passed Validate.
	Release      *krm.Release
	Repositories Repositories
	Web          *web.Client
	// Paths are the files and folders that the caller named as manifests, and Files those that were read.
	Paths []string
	Files []manifest.File
	// Support are the -r files, and FilesMustCover says that a gate judges Files and nothing else.
	Support        []manifest.File
	FilesMustCover bool
	// UseManifests is set if a gate needs objects and none were given. It gets those of the
	// commit, and whether Argo CD applies any of them as they are, without the Release's mutations.
	UseManifests func(files []manifest.File, asTheyAre bool) error
	// WaitForGates gives the phase Ready only if every gate passed.
	WaitForGates func() (gate.Status, error)
}

// deployment is a job whose commit and change are known.
type deployment struct {
	Job
	app    *argocd.Application
	to     argocd.Revision
	change argocd.Change
	// synced says that this deployment started a sync.
	synced bool
}

// Run deploys. The status has no phase if it failed before the gates were judged.
func Run(ctx context.Context, job Job) (gate.Status, error) {
	d, err := prepare(ctx, job)
	if err != nil {
		return gate.Status{}, err
	}
	status, err := d.WaitForGates()
	status.SHA, status.Previous = d.to.Commit, d.change.From[0].Target()
	if err != nil || status.Phase != gate.Ready {
		return status, err
	}
	if d.DryRun && d.change.Empty() {
		d.Say("Dry run: application %s is already set to the commit.", d.app)
		return status, nil
	}
	if d.DryRun {
		d.Say("Dry run: would change application %s: %s.", d.app, d.change)
		return status, nil
	}
	status.Phase = gate.Errored
	state, err := d.update(ctx)
	if err == nil {
		err = d.rollOut(ctx, state, &status)
	}
	if err != nil {
		return status, fmt.Errorf("application %s: %w", d.app, err)
	}
	status.Phase = gate.Released
	return status, nil
}

// prepare does all that can fail before the wait, so that no mistake comes to light only after it.
func prepare(ctx context.Context, job Job) (d *deployment, err error) {
	origin, target := job.Release.Spec.Source, job.Release.Spec.Deploy
	if origin == nil || target == nil {
		return nil, report.Results{job.Release.Object.Errorf(tree.Path{"spec"}, "deploy needs source.git and deploy.argocd-update")}
	}
	d = &deployment{Job: job, to: argocd.Revision{Path: origin.ContextDir}}
	d.app, err = argocd.New(job.Web, job.Login, target.ArgoCD.Cluster, target.ArgoCD.Application)
	if err != nil {
		return nil, err
	}
	d.to.Repository, _ = git.ParseAddress(origin.Git.URI) // Validate has checked it
	d.to.Commit, err = job.Repositories.Pin(ctx, d.to.Repository, cmp.Or(job.Ref, origin.Git.Ref))
	if err != nil {
		return nil, report.Results{job.Release.Object.Errorf(tree.Path{"spec", "source", "git"}, "%s: %v", d.to.Repository, err)}
	}
	d.Say("Pinned %s at %s.", d.to.Repository, d.to.Commit)
	_, d.change, err = d.plan(ctx)
	if err != nil {
		return nil, fmt.Errorf("application %s: %w", d.app, err)
	}
	if job.UseManifests != nil {
		return d, d.readManifests(ctx)
	}
	return d, d.checkPaths(ctx)
}

// plan reads the application, and returns the change that it needs.
func (d *deployment) plan(ctx context.Context) (argocd.State, argocd.Change, error) {
	state, err := d.app.Get(ctx)
	if err != nil {
		return state, argocd.Change{}, err
	}
	if state.ApplicationSet() != "" && !d.Owned {
		return state, argocd.Change{}, fmt.Errorf("the ApplicationSet %s owns it, and would undo the change; "+
			"pass --owned if the set's ignoreApplicationDifferences covers targetRevision", state.ApplicationSet())
	}
	change, err := state.Plan(d.to)
	return state, change, err
}

// update makes the change, unless another deployment was made during the wait.
func (d *deployment) update(ctx context.Context) (argocd.State, error) {
	state, needed, err := d.plan(ctx)
	if err != nil {
		return state, err
	}
	if needed.Empty() {
		d.change = needed // it is not this deployment's to roll back
		d.Say("Application %s is already set to the commit.", d.app)
		return state, nil
	}
	if !slices.Equal(needed.From, d.change.From) {
		moved := cmp.Or(state.Holds(d.change.From), errSourcesChanged)
		return state, fmt.Errorf("while the gates were judged, %w; nothing was changed", moved)
	}
	if err := d.app.Apply(ctx, d.change); err != nil {
		return state, err
	}
	d.Say("Changed application %s: %s.", d.app, d.change)
	return state, nil
}
