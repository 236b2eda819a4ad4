package cli

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
)

func (a *app) evalCommand() *cobra.Command {
	var probe mutation.Probe
	cmd := &cobra.Command{
		Use:   "eval EXPR [PATH]...",
		Short: "Print a CEL expression's value for each object",
		Long: `Eval prints, as JSON, the value of a CEL expression for each object as it came in.
A Release given with -r supplies cluster, values and self; its mutations do not run.
What comes from a Secret is withheld.`,
		Example: `  release-fn eval --kind Deployment object.spec.replicas manifests/
  release-fn eval --at images item.registry manifests/`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			job, err := a.manifestJob(cmd.Context(), args[1:])
			if err != nil {
				return err
			}
			probe.Expression, job.Probe = args[0], &probe
			run := pipeline.Evaluate(cmd.Context(), job)
			out := bufio.NewWriter(cmd.OutOrStdout())
			for _, outcome := range run.Outcomes {
				for _, reading := range outcome.Readings {
					name := outcome.Ref.String()
					if reading.Part != "" {
						name += " " + reading.Part
					}
					_, _ = fmt.Fprintf(out, "%s: %s\n", report.Line(name), reading.Value) // Flush has the error
				}
			}
			if err := out.Flush(); err != nil {
				return err
			}
			return a.finish(run.Results)
		},
	}
	cmd.Flags().Func("kind", "only objects of this `KIND`, which may be a regular expression", func(kind string) error {
		probe.Kind = strings.TrimPrefix(probe.Kind+"|"+kind, "|")
		return nil
	})
	cmd.Flags().Var(choice{&probe.At, []string{"podTemplate", "podSpec", "containers", "images"}}, "at", "evaluate on each such part, as item")
	a.addReleaseFlag(cmd)
	a.addContextFlags(cmd)
	return cmd
}
