package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
)

func (a *app) gatesCommand() *cobra.Command {
	var waits bool
	cmd := &cobra.Command{
		Use:   "gates [-r FILE]... [PATH]...",
		Short: "Judge a Release's gates",
		Long: `Gates judges the Release's gates, and exits 0 if they all pass, 3 if one is closed,
and 4 if none is closed but one is unknown. It may use the network.

The PATHs are the objects before the Release is applied; a security gate needs a
report for each of their images. With no PATH, it reads them from stdin if a gate
needs them.`,
		Example: `  release-fn gates -r release.yaml --now 2027-03-01T09:00:00Z
  release-fn gates -r release.yaml -r policy.yaml --require production --wait manifests/`,
	}
	a.judges(cmd, func(ctx context.Context, run *pipeline.Result, wait gate.Wait) (gate.Status, error) {
		if waits {
			return run.Wait(ctx, wait)
		}
		if cmd.Flags().Changed("timeout") {
			return gate.Status{}, usagef("--timeout needs --wait")
		}
		return run.Judge(ctx)
	})
	cmd.Flags().BoolVar(&waits, "wait", false, "judge again until every gate passes")
	return cmd
}
