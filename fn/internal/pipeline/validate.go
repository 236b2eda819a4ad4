package pipeline

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// Validate checks the Releases in the files, and our other kinds. A
// source or Cluster that is not among the files is taken on trust.
func Validate(ctx context.Context, files []manifest.File, options Options) report.Results {
	objects, err := readObjects(files)
	results, checked := report.Of(err), 0
	releases := map[report.Ref]bool{}
	for _, o := range krm.ReleasesAmong(objects) {
		releases[o.Ref] = true
	}
	for _, o := range objects {
		switch {
		case releases[o.Ref]:
			results = append(results, validateRelease(ctx, o, krm.NewCatalog(objects, nil), options)...)
		case krm.IsOurs(o.Ref) && o.Ref.Kind == "MutationSet":
			results = append(results, mutation.CheckSet(ctx, o, options.scope(krm.NewCatalog(objects, nil)))...)
		case krm.IsOurs(o.Ref) && o.Ref.Kind == "Cluster":
			_, faults := krm.DecodeCluster(o)
			results = append(results, faults...)
		case krm.IsOurs(o.Ref):
			results = append(results, gate.Check(o, options.scope(krm.NewCatalog(objects, nil)))...)
		default:
			results = slices.Concat(results, o.Check(), o.CheckNearlyCluster())
			continue
		}
		checked++
	}
	if checked == 0 && len(results) == 0 {
		return report.Errorf("there is no Release in these files")
	}
	if options.Strict {
		results.Strict()
	}
	return results.Distinct()
}

// validateRelease compiles a Release for each Cluster, or by itself if there is none.
func validateRelease(ctx context.Context, o krm.Object, catalog *krm.Catalog, options Options) report.Results {
	options.Git = options.scope(catalog).Git
	compile := func(cluster string, rehearse bool) report.Results {
		options.Cluster = cluster
		plan := newPlan(o, catalog, options)
		plan.compile(ctx, mutation.Options{Partial: true, Rehearse: rehearse})
		return plan.Results
	}
	chosen := options.Cluster
	names, _ := clustersIn(catalog, labels.Everything()) // with none, the Release is checked alone
	own := compile(chosen, slices.Contains(names, chosen))
	if chosen != "" || own.Failed() || names == nil {
		return own
	}
	var shared sharedResults
	for i, name := range names {
		shared.add(i, compile(name, true))
	}
	return shared.results(names)
}
