package cli

import (
	"maps"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func (a *app) renderCommand() *cobra.Command {
	var digest bool
	var dir string
	cmd := &cobra.Command{
		Use:   "render [-r FILE]... [-o DIR] [PATH]...",
		Short: "Apply a Release to plain manifests",
		Long: `Render reads manifests from files, folders or stdin, applies the Release, and
prints them. It prints nothing if it fails. It leaves out Kptfiles, local-config
objects, and the Release with its Clusters and gates.

With -o it writes a file for each object instead, and removes the files of its
earlier runs that are no longer made. A fleet goes into DIR/CLUSTER/.`,
		Example: `  release-fn render -r release.yaml manifests/
  kustomize build . | release-fn render -r release.yaml | kubectl apply -f -
  release-fn render -r release.yaml -r clusters/ --all-clusters -o out manifests/`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			ctx := cmd.Context()
			toFolder := cmd.Flags().Changed("output-dir")
			if toFolder {
				if err := checkOutputFolder(dir, slices.Concat(paths, a.releases)); err != nil {
					return err
				}
			} else if a.isFleet() {
				return usagef("--all-clusters and --cluster-selector write a folder for each cluster, so they need -o DIR")
			}
			job, err := a.manifestJob(ctx, paths)
			if err != nil {
				return err
			}
			job.WithDigest = digest
			if toFolder {
				return a.renderInto(ctx, job, dir)
			}
			run := pipeline.Render(ctx, job)
			if digest && !run.Results.Failed() {
				run.Add(report.Results{a.sayRenderRef("", run.Digest())})
			}
			if err := a.finish(run.Results); err != nil {
				return err
			}
			return run.Write(ctx, cmd.OutOrStdout())
		},
	}
	cmd.Flags().BoolVar(&digest, "digest", false, "print on stderr a SHA-256 of the objects that their format and order do not affect")
	cmd.Flags().StringVarP(&dir, "output-dir", "o", "", "write a file for each object into this `DIR`")
	_ = cmd.MarkFlagDirname("output-dir") // this fails only for a flag that is missing
	a.addReleaseFlag(cmd)
	a.addContextFlags(cmd)
	a.addFleetFlags(cmd)
	a.addNetworkFlags(cmd)
	a.addHintFlags(cmd)
	return cmd
}

// sayRenderRef prints a digest, with the cluster's name in a fleet, and returns it as a result.
func (a *app) sayRenderRef(cluster, ref string) report.Result {
	result := report.Result{Severity: report.Info, Message: "renderRef: " + ref, Tags: tree.Map{"renderRef": ref}}
	if cluster != "" {
		result.Message += " (cluster " + cluster + ")"
		result.Tags["cluster"] = cluster
	}
	a.sayf("%s", result.Message)
	return result
}

// renderRefs gathers the digests of clusters that run side by side.
type renderRefs struct {
	mu        sync.Mutex
	byCluster map[string]string
}

func (r *renderRefs) add(cluster, ref string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byCluster[cluster] = ref
}

// say prints the digests in the order of the clusters' names.
func (r *renderRefs) say(a *app) (results report.Results) {
	for _, cluster := range slices.Sorted(maps.Keys(r.byCluster)) {
		results = append(results, a.sayRenderRef(cluster, r.byCluster[cluster]))
	}
	return results
}
