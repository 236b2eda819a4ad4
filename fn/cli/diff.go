package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/compare"
	"github.com/release-fn/release-fn/fn/internal/outdir"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/view"
)

func (a *app) diffCommand() *cobra.Command {
	var exitCode bool
	var against string
	cmd := &cobra.Command{
		Use:   "diff [-r FILE]... [PATH]...",
		Short: "Show what each mutation changes",
		Long: `Diff applies the Release as render does, and shows what each mutation changed in
each object, by keyed path. The values of Secrets are withheld. It judges no gates.

With --against it compares what would be rendered with what DIR holds, and gives
each distinct change once, with the objects and clusters that get it.`,
		Example: `  release-fn diff -r release.yaml manifests/
  kustomize build . | release-fn diff -r release.yaml -o markdown > comment.md
  release-fn diff -r release.yaml -r clusters/ manifests/ --all-clusters --against rendered/`,
	}
	output := addOutputFlag(cmd, "text", "markdown", "json")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if against == "" && cmd.Flags().Changed("against") {
			return usagef("--against is empty")
		}
		if against == "" && a.isFleet() {
			return usagef("a diff of many clusters needs a folder to compare with: add --against DIR, which `render -o DIR` wrote")
		}
		job, err := a.manifestJob(cmd.Context(), paths)
		if err != nil {
			return err
		}
		var diff changes
		if against == "" {
			diff, err = a.diffByMutation(cmd.Context(), job)
		} else {
			diff, err = a.diffAgainst(cmd.Context(), job, against)
		}
		if err != nil {
			return err
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		diff.Write(out, *output, a.palette())
		if err := out.Flush(); err != nil || !exitCode || diff.IsEmpty() {
			return err
		}
		return exitFailed
	}
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit 1 if anything changes")
	cmd.Flags().StringVar(&against, "against", "", "compare with the manifests in `DIR`, or in a fleet with DIR/CLUSTER")
	a.addReleaseFlag(cmd)
	a.addContextFlags(cmd)
	a.addFleetFlags(cmd)
	a.addNetworkFlags(cmd)
	return cmd
}

// changes is either kind of diff.
type changes interface {
	Write(w io.Writer, format string, p view.Palette)
	IsEmpty() bool
}

func (a *app) diffByMutation(ctx context.Context, job pipeline.Job) (changes, error) {
	job.WithEffects = true
	run := pipeline.Mutate(ctx, job)
	if err := a.finish(run.Results); err != nil {
		return nil, err
	}
	return view.NewDiff(run.Plan.Program.Entries, run.Effects), nil
}

func (a *app) diffAgainst(ctx context.Context, job pipeline.Job, dir string) (changes, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("--against: %w", err)
	}
	known, err := outdir.Clusters(dir)
	if err != nil {
		return nil, fmt.Errorf("--against: %w", err)
	}
	if len(known) > 0 && !a.isFleet() {
		return nil, usagef("%s holds the clusters %s: add --all-clusters or --cluster-selector, or give one cluster's folder", dir, report.List(known))
	}
	var comparison compare.Comparison
	job.WithObjects = true
	results := a.eachCluster(ctx, job, false, func(cluster string, result *pipeline.Result) error {
		stored, err := outdir.Read(dir, cluster)
		if err != nil {
			return err
		}
		if a.isFleet() && len(stored) == 0 && !slices.Contains(known, cluster) {
			comparison.AddNew(cluster)
			return nil
		}
		return comparison.Add(cluster, stored, result.Objects)
	})
	if err := a.finish(results); err != nil {
		return nil, err
	}
	if !a.isWholeFleet() {
		known = nil // a cluster that did not run need not be gone
	}
	return view.Against{Report: comparison.Report(known), Fleet: a.isFleet()}, nil
}
