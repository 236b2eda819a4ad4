package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/deploy"
	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/source"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Plan is a Release compiled for one cluster, with its sources read. It is safe for concurrent use.
type Plan struct {
	Options Options
	Release *krm.Release
	Program *mutation.Program
	Gates   gate.Gates
	// Sources is the Release's scope.
	Sources source.Scope
	// Results are what compiling it had to say.
	Results report.Results
}

// Compile finds the input's Release and compiles it. The plan is nil if there is
// no Release, and of no use with any other error.
func (in *Input) Compile(ctx context.Context, options Options) (*Plan, error) {
	config, err := in.findRelease()
	if err != nil {
		return nil, err
	}
	p := newPlan(config, in.catalog, options)
	how := mutation.Options{Partial: in.Files.ObjectsOptional && len(in.Files.Input) == 0}
	if in.Files.Function {
		how.InPlace, err = p.adaptToKpt(in)
		if err != nil {
			return p, err
		}
	}
	p.compile(ctx, how)
	for _, o := range in.doubtful {
		p.Results = append(p.Results, p.Program.CheckRepeatedKeys(o)...)
		p.Results = append(p.Results, o.CheckNearlyABlock()...)
	}
	if options.Strict {
		p.Results.Strict()
	}
	if p.Results.Failed() {
		return p, p.Results
	}
	p.Results = append(p.Results, p.Sources.Commits()...)
	return p, nil
}

// newPlan returns a plan whose Release has been decoded.
func newPlan(config krm.Object, catalog *krm.Catalog, options Options) *Plan {
	p := &Plan{Options: options, Sources: options.scope(catalog)}
	p.Release, p.Results = krm.DecodeRelease(config)
	p.Sources.Namespace = p.Release.Metadata.Namespace
	dir, _ := source.FolderOf(config)
	p.Sources.Dir = cmp.Or(options.Dir, dir)
	return p
}

// compile adds every fault that it finds to the results.
func (p *Plan) compile(ctx context.Context, how mutation.Options) {
	cluster, err := p.Release.Cluster(p.Sources.Catalog, p.Options.Cluster)
	if faults, ok := errors.AsType[report.Results](err); ok {
		p.Results = append(p.Results, faults...)
	} else if err != nil && (!how.Partial || !errors.Is(err, krm.ErrNotFound)) {
		p.Results = append(p.Results, p.Release.Object.Errorf(tree.Path{"spec", "clusterRef"}, "%v", err))
	}
	how.Partial, how.Probe = how.Partial || err != nil, p.Options.Probe
	layers, faults := p.Options.layers(p.Release.Spec.Values, cluster)
	p.Results = append(p.Results, faults...)
	how.ValuesOver = p.Options.valuesOver(layers)
	p.Sources.Variables = tree.Map{"cluster": p.Options.clusterKeys(cluster), "values": layers.merged(), "self": p.Release.Self()}

	var mutationFaults, gateFaults report.Results
	p.Program, mutationFaults = mutation.Compile(ctx, p.Release, p.Sources, how)
	p.Gates, gateFaults = gate.Compile(p.Release, p.Sources, p.policyScope, p.Options.Gates)
	results := slices.Concat(p.Results, mutationFaults, gateFaults, deploy.Validate(p.Release))
	if !results.Failed() {
		results = append(results, p.checkSettings(layers)...)
	}
	slices.SortStableFunc(results, func(a, b report.Result) int { return a.Line - b.Line })
	p.Results = results.WithoutEchoes()
}

// NeedsObjects reports whether a gate looks at the objects.
func (p *Plan) NeedsObjects() bool { return p != nil && p.Gates.NeedImages() }
