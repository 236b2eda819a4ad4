package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/releasefile"
	"github.com/release-fn/release-fn/fn/internal/report"
)

func (a *app) mutationsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mutations",
		Short: "Read, replace or extend the mutations of a Release file",
		Example: `  release-fn mutations get release.yaml
  release-fn derive base.yaml edited.yaml | release-fn mutations add release.yaml`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("mutations takes get, set or add") },
	}
	get := &cobra.Command{
		Use:   "get RELEASE",
		Short: "Print the mutations",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			release, err := a.openRelease(cmd, args[0])
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), release.Mutations())
			}
			return err
		},
	}
	cmd.AddCommand(get, a.editCommand("set", "Replace the mutations"), a.editCommand("add", "Append to the mutations"))
	return cmd
}

func (a *app) openRelease(cmd *cobra.Command, name string) (*releasefile.File, error) {
	file, err := a.read(cmd.Context(), name)
	if err != nil {
		return nil, err
	}
	return releasefile.Open(file)
}

func (a *app) editCommand(verb, short string) *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:   verb + " RELEASE [-f FILE]",
		Short: short,
		Long: short + ` of a Release file. FILE holds a list of mutations, a
mutations: document, or a Release, whose spec is then merged in. If the result would
not be valid, the file is left as it was.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "-" || from == "-" && isTerminal(a.Stdin) {
				return usagef("name the Release's file, and give the mutations with -f or through a pipe")
			}
			given, err := a.read(cmd.Context(), from)
			if err != nil {
				return err
			}
			unlock, err := report.UntilDone(cmd.Context(), func() (func(), error) { return lock(args[0]) })
			if err != nil {
				return err
			}
			defer unlock()
			release, err := a.openRelease(cmd, args[0])
			if err != nil {
				return err
			}
			text, results := release.With(cmd.Context(), given, verb == "add")
			if err := a.finish(results); err != nil {
				return err
			}
			return writeFile(args[0], text)
		},
	}
	cmd.Flags().StringVarP(&from, "file", "f", "-", "read the mutations from `FILE`")
	return cmd
}
