package pipeline

import (
	"context"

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
			plan := newPlan(o, krm.NewCatalog(objects, nil), options)
			plan.compile(ctx, mutation.Options{Partial: true})
			results = append(results, plan.Results...)
		case krm.IsOurs(o.Ref) && o.Ref.Kind == "Cluster":
			_, faults := krm.DecodeCluster(o)
			results = append(results, faults...)
		case krm.IsOurs(o.Ref):
			results = append(results, gate.Check(o, options.scope(krm.NewCatalog(objects, nil)))...)
		default:
			results = append(results, o.Check()...)
			continue
		}
		checked++
	}
	if checked == 0 && results == nil {
		return report.Errorf("there is no Release in these files")
	}
	if options.Strict {
		results.Strict()
	}
	return results.Distinct()
}
