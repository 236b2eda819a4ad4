package cli

import (
	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/schema"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of a Release, for editors",
		Example: `  release-fn schema > release.schema.json`,
		Args:    cobra.NoArgs,
		Run:     func(cmd *cobra.Command, _ []string) { cmd.Print(schema.JSONSchema()) },
	}
}
