package pipeline

import (
	"cmp"
	"context"

	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// Reusable is a Release that was compiled before any input was known. It is safe for concurrent use.
type Reusable struct {
	plan *Plan
	// support holds the Release and the objects given beside it.
	support []krm.Object
}

// CompileAhead compiles the Release among some files. The sources of its mutations
// must be among them too, or in files or Git. It is nil if the results hold an error.
func CompileAhead(ctx context.Context, support []manifest.File, options Options) (*Reusable, report.Results) {
	given, err := read(Files{Support: support}, manifest.Cut)
	if err != nil {
		return nil, report.Of(err)
	}
	plan, err := given.Compile(ctx, options)
	if err != nil {
		return nil, report.Of(err)
	}
	return &Reusable{plan, given.support}, plan.Results
}

// Render runs the mutations on one input, which for a function is a ResourceList, and judges the gates once.
func (r *Reusable) Render(ctx context.Context, input manifest.File, function bool) *Result {
	files := Files{Input: []manifest.File{input}, Function: function}
	result := cutOrWhole(func(cut cutter) (*Result, error) {
		in, err := read(files, cut)
		if err != nil {
			return &Result{Input: in}, err
		}
		in.support, in.catalog = r.support, krm.NewCatalog(r.support, in.Stream.Items)
		plan, err := r.planFor(in)
		if err != nil {
			return &Result{Input: in}, cmp.Or(in.catalog.Entangled(), err)
		}
		return plan.run(ctx, in, Outputs{})
	})
	result.AddVerdicts(ctx)
	return result
}

// planFor returns a plan that shares the compiled mutations. Its gates are its own, because
// a verdict must rest on this input's Blocklists and on the reports as they are now.
func (r *Reusable) planFor(in *Input) (*Plan, error) {
	p := *r.plan
	scope := p.Options.scope(in.catalog)
	p.Sources.Catalog, p.Sources.Shared = scope.Catalog, scope.Shared
	var faults report.Results
	p.Gates, faults = gate.Compile(p.Release, p.Sources, p.policyScope, p.Options.Gates)
	if faults.Failed() {
		return nil, faults
	}
	if !in.Files.Function {
		return &p, nil
	}
	kptfiles, err := in.catalog.OfKind("Kptfile", "kpt.dev/")
	if p.underKpt(in, kptfiles) && p.mayRenderInPlace() {
		p.Program = p.Program.InPlace()
	}
	return &p, err
}
