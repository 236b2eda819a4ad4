package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/derive"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
)

func (a *app) deriveCommand() *cobra.Command {
	var options derive.Options
	cmd := &cobra.Command{
		Use:   "derive OLD NEW",
		Short: "Print the Release that turns one set of manifests into another",
		Long: `Derive compares two files or folders of manifests, and prints the Release that turns
OLD into NEW. It addresses list elements by key, so the Release also fits a variant
of OLD, and fails where that has a value of its own in place of OLD's.
An added or changed Secret is an error, unless --with-secrets is given.

If NEW is what kubectl get -o yaml --show-managed-fields prints, the Release has only
what people changed by hand: no status, no defaults, nothing that a controller set.`,
		Example: `  release-fn derive base.yaml edited.yaml > release.yaml
  kubectl get -f base.yaml -o yaml --show-managed-fields | release-fn derive base.yaml -`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if paths[0] == "-" && paths[1] == "-" {
				return usagef("the standard input cannot hold both OLD and NEW")
			}
			var sides [2][]manifest.File
			for i := range sides {
				sides[i], err = a.readAll(cmd.Context(), paths[i:i+1], nil)
				if err != nil {
					return err
				}
			}
			options.Warn = func(warnings report.Results) { warnings.Print(a.Stderr) }
			text, err := report.UntilDone(cmd.Context(), func() (string, error) {
				return derive.Release(cmd.Context(), options, sides[0], sides[1])
			})
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), text)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&options.Name, "name", "derived", "the Release's `NAME`")
	cmd.Flags().BoolVar(&options.Force, "force", false, "leave out the guards (was), so that the Release overwrites a variant's own values")
	cmd.Flags().BoolVar(&options.WithSecrets, "with-secrets", false, "write the values of added and changed Secrets into the Release")
	cmd.Flags().StringArrayVar(&options.Managers, "manager", nil, "count the changes of the field manager `NAME` as made by hand (repeatable)")
	return cmd
}
