package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/argocd"
	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
)

func (a *app) deployCommand() *cobra.Command {
	d := pipeline.Deployment{Say: a.sayf, Login: argocd.Login{Server: a.getenv("ARGOCD_SERVER"), Token: a.getenv("ARGOCD_AUTH_TOKEN")}}
	cmd := &cobra.Command{
		Use:   "deploy [-r FILE]... [PATH]...",
		Short: "Pin the commit, wait for the gates, and update Argo CD",
		Long: `Deploy resolves spec.source.git to a commit, waits until every gate passes, and then
sets that commit on the Argo CD application of spec.deploy.argocd-update. It writes
nothing before then. ARGOCD_AUTH_TOKEN is sent only to ARGOCD_SERVER.`,
		Example: `  release-fn deploy -r release.yaml --alertmanager https://alerts.example.com --sync`,
	}
	a.judges(cmd, func(ctx context.Context, run *pipeline.Run, wait gate.Wait) (gate.Status, error) {
		d.Wait = wait
		return run.Deploy(ctx, d)
	})
	cmd.Flags().BoolVar(&d.DryRun, "dry-run", false, "judge the gates once, and say what would change")
	cmd.Flags().BoolVar(&d.Sync, "sync", false, "also start a sync")
	return cmd
}
