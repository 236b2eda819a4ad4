package cli

import (
	"bufio"

	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/view"
)

func (a *app) diffCommand() *cobra.Command {
	var exitCode bool
	cmd := &cobra.Command{
		Use:   "diff [-r FILE]... [PATH]...",
		Short: "Show what each mutation changes",
		Long: `Diff applies the Release as render does, and shows what each mutation changed in
each object, by keyed path. The values of Secrets are withheld. It judges no gates.`,
		Example: `  release-fn diff -r release.yaml manifests/
  kustomize build . | release-fn diff -r release.yaml -o markdown > comment.md`,
	}
	output := addOutputFlag(cmd, "text", "markdown", "json")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		job, err := a.manifestJob(cmd.Context(), paths)
		if err != nil {
			return err
		}
		job.WithEffects = true
		run := pipeline.Mutate(cmd.Context(), job)
		if err := a.finish(run.Results); err != nil {
			return err
		}
		diff := view.NewDiff(run.Plan.Program.Entries, run.Effects)
		out := bufio.NewWriter(cmd.OutOrStdout())
		diff.Write(out, *output, a.palette())
		if err := out.Flush(); err != nil || !exitCode || diff.Changed == 0 {
			return err
		}
		return exitFailed
	}
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit 1 if anything changes")
	a.addReleaseFlag(cmd)
	a.addContextFlags(cmd)
	a.addNetworkFlags(cmd)
	return cmd
}
