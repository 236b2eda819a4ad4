package cli

import (
	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/pipeline"
)

func (a *app) renderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render [-r FILE]... [PATH]...",
		Short: "Apply a Release to plain manifests",
		Long: `Render reads manifests from files, folders or stdin, applies the Release, and
prints them. It prints nothing if it fails. It leaves out Kptfiles, local-config
objects, and the Release with its Clusters and gates.`,
		Example: `  release-fn render -r release.yaml manifests/
  kustomize build . | release-fn render -r release.yaml | kubectl apply -f -`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			ctx := cmd.Context()
			job, err := a.manifestJob(ctx, paths)
			if err != nil {
				return err
			}
			run := pipeline.Render(ctx, job)
			if err := a.finish(run.Results); err != nil {
				return err
			}
			return run.Write(ctx, cmd.OutOrStdout())
		},
	}
	a.addReleaseFlag(cmd)
	a.addContextFlags(cmd)
	a.addNetworkFlags(cmd)
	a.addHintFlags(cmd)
	return cmd
}
