package pipeline

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/release-fn/release-fn/fn/internal/argocd"
	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/git"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Deployment is the caller's choices for Deploy.
type Deployment struct {
	gate.Wait
	Login        argocd.Login
	DryRun, Sync bool
	// Say is told of each step that was taken.
	Say func(format string, args ...any)
}

// checkDeployment is the admission of spec.source and spec.deploy.
func checkDeployment(release *krm.Release) (results report.Results) {
	check := func(err error, path ...string) {
		if err != nil && tree.Get(release.Object.Value, path...) != nil {
			results = append(results, release.Object.Errorf(path, "%v", err))
		}
	}
	if s := release.Spec.Source; s != nil {
		_, err := git.ParseAddress(s.Git.URI)
		check(err, "spec", "source", "git", "uri")
	}
	if d := release.Spec.Deploy; d != nil {
		_, err := argocd.ParseServer(d.ArgoCD.Cluster)
		check(err, "spec", "deploy", "argocd-update", "cluster")
		// A prefixed label key has the very form of NAMESPACE/NAME, but for its length.
		if name := d.ArgoCD.Application; len(content.IsDNS1123Subdomain(name)) > 0 && len(content.IsLabelKey(name)) > 0 {
			check(fmt.Errorf("%q is not a NAME or NAMESPACE/NAME", name), "spec", "deploy", "argocd-update", "application")
		}
	}
	return results
}

// Deploy pins the Release's commit, waits for its gates, and then updates its
// application. The status has no phase if it failed before the gates were judged.
func (r *Run) Deploy(ctx context.Context, d Deployment) (status gate.Status, err error) {
	origin, target := r.Release.Spec.Source, r.Release.Spec.Deploy
	if origin == nil || target == nil {
		return status, report.Results{r.Release.Object.Errorf(tree.Path{"spec"}, "deploy needs source.git and deploy.argocd-update")}
	}
	app, err := argocd.New(r.job.Web, d.Login, target.ArgoCD.Cluster, target.ArgoCD.Application)
	if err != nil {
		return status, err
	}
	to := argocd.Revision{Path: origin.ContextDir}
	to.Repository, _ = git.ParseAddress(origin.Git.URI) // admission has checked it
	if to.Commit, err = r.Sources.Pin(ctx, to.Repository, origin.Git.Ref); err != nil {
		return status, report.Results{r.Release.Object.Errorf(tree.Path{"spec", "source", "git"}, "%s: %v", to.Repository, err)}
	}
	d.Say("Pinned %s at %s.", to.Repository, to.Commit)
	// A wrong token or application should not come to light only after the wait.
	if _, err := app.Plan(ctx, to); err != nil {
		return status, fmt.Errorf("application %s: %w", app, err)
	}
	if d.DryRun {
		d.Timeout = 0
	}
	status, err = r.Wait(ctx, d.Wait)
	if status.SHA = to.Commit; err != nil || status.Phase != gate.Ready {
		return status, err
	}
	if err := update(ctx, app, to, d); err != nil {
		status.Phase = gate.Errored
		return status, fmt.Errorf("application %s: %w", app, err)
	}
	if !d.DryRun {
		status.Phase = gate.Released
	}
	return status, nil
}

func update(ctx context.Context, app *argocd.Application, to argocd.Revision, d Deployment) error {
	change, err := app.Plan(ctx, to)
	if err != nil {
		return err
	}
	if d.DryRun {
		d.Say("Dry run: would change application %s: %s.", app, change.Summary)
		return nil
	}
	if err := app.Apply(ctx, change); err != nil {
		return err
	}
	if d.Say("Changed application %s: %s.", app, change.Summary); !d.Sync {
		return nil
	}
	if err := app.Sync(ctx); err != nil {
		return fmt.Errorf("it was updated, but its sync did not start: %w", err)
	}
	d.Say("Started a sync.")
	return nil
}
