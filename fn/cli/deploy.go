package cli

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/argocd"
	"github.com/release-fn/release-fn/fn/internal/deploy"
	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
)

func (a *app) deployCommand() *cobra.Command {
	options := deploy.Options{Say: a.sayf, Login: argocd.Login{Server: a.getenv("ARGOCD_SERVER"), Token: a.getenv("ARGOCD_AUTH_TOKEN")}}
	cmd := &cobra.Command{
		Use:   "deploy [-r FILE]... [PATH]...",
		Short: "Pin the commit, wait for the gates, and roll it out through Argo CD",
		Long: `Deploy resolves spec.source.git to a commit, waits until every gate passes, sets that
commit on the Argo CD application of spec.deploy.argocd-update, and waits until it is
live and healthy. It writes nothing before the gates pass.

With no PATH and nothing on stdin, a gate that needs manifests gets those of the commit.
ARGOCD_AUTH_TOKEN is sent only to ARGOCD_SERVER.`,
		Example: `  release-fn deploy -r release.yaml --ref v41 --sync --rollback`,
	}
	flags := cmd.Flags()
	a.judges(cmd, func(ctx context.Context, run *pipeline.Result, wait gate.Wait) (gate.Status, error) {
		switch {
		case options.Prune && !options.Sync:
			return gate.Status{}, usagef("--prune needs --sync")
		case options.Rollback && options.NoWait:
			return gate.Status{}, usagef("--rollback needs the wait that --no-wait skips")
		case flags.Changed("ref") && options.Ref == "":
			return gate.Status{}, usagef("--ref is empty")
		case options.Timeout < 0:
			return gate.Status{}, usagef("--rollout-timeout is negative")
		}
		options.Timeout = cmp.Or(options.Timeout, wait.Timeout, time.Hour)
		if options.DryRun {
			wait.Timeout = 0
		}
		job := a.deployJob(ctx, run, flags.Args())
		job.Options = options
		job.WaitForGates = func() (gate.Status, error) { return run.Wait(ctx, wait) }
		return deploy.Run(ctx, job)
	})
	flags.StringVar(&options.Ref, "ref", "", "deploy the tag, branch or commit `REF` in place of the Release's")
	flags.BoolVar(&options.DryRun, "dry-run", false, "judge the gates once, and say what would change")
	flags.BoolVar(&options.Sync, "sync", false, "start a sync, unless the application syncs by itself")
	flags.BoolVar(&options.Prune, "prune", false, "let that sync delete the objects that the commit lacks")
	flags.BoolVar(&options.NoWait, "no-wait", false, "do not wait until the commit is live and healthy")
	flags.DurationVar(&options.Timeout, "rollout-timeout", 0, "how long to wait for that (default: as long as --timeout)")
	flags.BoolVar(&options.Rollback, "rollback", false, "restore the earlier revision and path if the rollout fails")
	flags.BoolVar(&options.Owned, "owned", false, "deploy an application whose ApplicationSet ignores its revision")
	return cmd
}

// deployJob returns what a deployment needs of a run. If it reads the manifests
// from the commit, the run is replaced by one on those.
func (a *app) deployJob(ctx context.Context, run *pipeline.Result, paths []string) deploy.Job {
	first := pipeline.Job{Options: run.Plan.Options, Files: run.Input.Files}
	job := deploy.Job{
		Release: run.Plan.Release, Repositories: run.Plan.Sources, Web: first.Web,
		Paths: slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "-" }),
		Files: slices.DeleteFunc(slices.Clone(first.Input), func(file manifest.File) bool { return file.Name == manifest.Stdin }),
	}
	job.Support, job.FilesMustCover = first.Support, run.Plan.NeedsObjects() && len(job.Files) == len(first.Input)
	if len(first.Input) > 0 || !run.Plan.NeedsObjects() {
		return job
	}
	job.UseManifests = func(files []manifest.File, asTheyAre bool) error {
		second, shown := first, run.Results
		second.WithInputImages = asTheyAre
		// The -r files may be in the commit's folder too, and count once.
		second.Input = slices.DeleteFunc(files, func(file manifest.File) bool {
			return slices.ContainsFunc(first.Support, func(other manifest.File) bool { return other.Text == file.Text })
		})
		*run = *pipeline.Mutate(ctx, second)
		if run.Results.Failed() {
			return run.Results
		}
		slices.DeleteFunc(slices.Clone(run.Results), func(r report.Result) bool {
			return slices.ContainsFunc(shown, func(other report.Result) bool { return other.Text() == r.Text() })
		}).Print(a.Stderr)
		return nil
	}
	return job
}
