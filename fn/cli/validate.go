package cli

import (
	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/pipeline"
)

func (a *app) validateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate FILE...",
		Short: "Check Releases without any objects",
		Long: `Validate reports every fault of the Releases in the files, each with its line.
It checks each against every Cluster there.
A source or Cluster that is not among the files is taken on trust. It prints
nothing if all is well.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			files, err := a.readAll(cmd.Context(), paths, nil)
			if err != nil {
				return err
			}
			return a.finish(pipeline.Validate(cmd.Context(), files, a.options))
		},
	}
	a.addContextFlags(cmd)
	return cmd
}
