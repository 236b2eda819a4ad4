package cli

import (
	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
)

func (a *app) functionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "release-fn",
		Short: "Change Kubernetes manifests by a Release, and judge its gates",
		Long: `release-fn applies a Release's mutations to Kubernetes manifests and judges its gates.

With no command it is a KRM function, for kustomize, kpt and docker run: it reads
a ResourceList on stdin and writes it, with results, on stdout. Each flag below is
also a variable, such as RELEASE_FN_STRICT=true, since containers get no arguments.

Exit codes: 0 done, 1 failed, 2 wrong usage, 3 a gate is closed, 4 a gate is unknown.`,
		Example: `  kustomize build overlays/prod | release-fn render -r release.yaml
  release-fn diff -r release.yaml manifests/`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if isTerminal(a.Stdin) {
				return cmd.Help()
			}
			input, err := a.read(cmd.Context(), "-")
			if err != nil {
				return err
			}
			options, err := a.connected(cmd.Context())
			if err != nil {
				return err
			}
			prepareHeap(int64(len(input.Text)))
			run := pipeline.Function(cmd.Context(), input, options)
			err = run.Write(cmd.Context(), cmd.OutOrStdout())
			return a.finish(append(run.Results, report.Of(err)...).Distinct())
		},
	}
	a.addContextFlags(cmd)
	a.addNetworkFlags(cmd)
	a.addHintFlags(cmd)
	return cmd
}
