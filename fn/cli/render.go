package cli

import (
	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func (a *app) renderCommand() *cobra.Command {
	var digest bool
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
			job.WithDigest = digest
			run := pipeline.Render(ctx, job)
			if digest && !run.Results.Failed() {
				ref := run.Digest()
				run.Add(report.Results{{Severity: report.Info, Message: "renderRef: " + ref, Tags: tree.Map{"renderRef": ref}}})
				a.sayf("renderRef: %s", ref)
			}
			if err := a.finish(run.Results); err != nil {
				return err
			}
			return run.Write(ctx, cmd.OutOrStdout())
		},
	}
	cmd.Flags().BoolVar(&digest, "digest", false, "print on stderr a SHA-256 of the objects that their format and order do not affect")
	a.addReleaseFlag(cmd)
	a.addContextFlags(cmd)
	a.addNetworkFlags(cmd)
	a.addHintFlags(cmd)
	return cmd
}
