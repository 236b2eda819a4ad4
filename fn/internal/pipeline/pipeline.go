// Package pipeline does the whole job, in three values.
//
// An Input is the manifests, read once, with the objects given beside them. A
// Plan is a Release compiled for one cluster. Running a plan on an input gives a
// Result: an edit for each item of the input, and the messages.
//
// A run streams if it can: each item is parsed, changed, written and dropped. If
// a mutation needs other objects, the run holds them all until the end.
package pipeline

import (
	"cmp"
	"context"

	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/source"
	"github.com/release-fn/release-fn/fn/internal/web"
	"github.com/release-fn/release-fn/schema"
)

// Options are the caller's choices, which no Release can make.
type Options struct {
	// Cluster names a Cluster to use in place of the Release's own.
	Cluster string
	// Values are files of values, which go over the Cluster's.
	Values []manifest.File
	// Set overrides a key of cluster, or with the prefix "values." a value.
	Set map[string]string
	// Dir, if set, is the Release's folder, wherever the Release was read from.
	Dir string
	// Probe, if set, runs in place of the mutations.
	Probe *mutation.Probe
	// Strict makes every warning an error.
	Strict bool
	// Enforce makes a gate that blocks an error, whatever the Release's policy.
	Enforce bool
	// Web is nil unless the network may be used.
	Web *web.Client
	// Git, if set, holds the repositories that earlier runs have fetched.
	Git   *source.Repositories
	Gates gate.Options
	// CheckFile, if set, may refuse the file of a File source.
	CheckFile func(name string) error
}

// scope returns a scope that finds sources among some objects.
func (o Options) scope(catalog *krm.Catalog) source.Scope {
	shared := &source.Shared{Git: cmp.Or(o.Git, &source.Repositories{Web: o.Web}), CheckFile: o.CheckFile}
	return source.Scope{Catalog: catalog, Dir: ".", Shared: shared}
}

// Job is one Release, for one cluster, on one input.
type Job struct {
	Options
	Files
	Outputs
}

// Mutate runs a job up to its gates.
func Mutate(ctx context.Context, job Job) *Result {
	return cutOrWhole(func(cut cutter) (*Result, error) {
		input, err := read(job.Files, cut)
		if err != nil {
			return &Result{Input: input}, err
		}
		return input.run(ctx, job)
	})
}

// cutter divides files into the items that are parsed one by one.
type cutter = func(...manifest.File) *manifest.Stream

// cutOrWhole makes an attempt with lists cut into their items, and if that cannot be done, one with whole lists.
func cutOrWhole(attempt func(cutter) (*Result, error)) *Result {
	result, err := attempt(manifest.Cut)
	if manifest.IsEntangled(err) {
		result, err = attempt(manifest.Whole)
	}
	result.Add(report.Of(err))
	return result
}

// run compiles the job's Release, and runs it. It returns a result even with an error.
func (in *Input) run(ctx context.Context, job Job) (*Result, error) {
	plan, err := in.Compile(ctx, job.Options)
	if err != nil {
		// A list that cannot be cut can make any lookup fail, so say that first.
		return &Result{Input: in, Plan: plan}, cmp.Or(in.catalog.Entangled(), err)
	}
	return plan.run(ctx, in, job.Outputs)
}

// Evaluate runs a job's probe on the objects as they came. It needs no Release.
func Evaluate(ctx context.Context, job Job) *Result {
	objects, _ := readObjects(job.Support) // the run reports a fault
	if len(krm.ReleasesAmong(objects)) == 0 {
		job.Support = append(job.Support, manifest.File{Name: "eval", Text: "{apiVersion: " + schema.APIVersion + ", kind: Release}"})
	}
	job.WithOutcomes = true
	return Mutate(ctx, job)
}

// Render runs the mutations, then judges the gates once and adds their results.
func Render(ctx context.Context, job Job) *Result {
	result := Mutate(ctx, job)
	result.AddVerdicts(ctx)
	return result
}

// Function runs a ResourceList through its Release.
func Function(ctx context.Context, input manifest.File, options Options) *Result {
	return Render(ctx, Job{Options: options, Input: []manifest.File{input}, Function: true})
}
