// Package pipeline does the whole job: it finds the Release, compiles it, runs
// every object through it side by side, and gathers the edits and results.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/deploy"
	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/source"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/web"
	"github.com/release-fn/release-fn/schema"
)

// Options are the caller's choices, which no Release can make.
type Options struct {
	// Cluster names a Cluster to use in place of the Release's own.
	Cluster string
	// Set overrides cluster values.
	Set map[string]string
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
	return source.Scope{Catalog: catalog, Dir: ".", Shared: &source.Shared{Git: cmp.Or(o.Git, &source.Repositories{Web: o.Web}), CheckFile: o.CheckFile}}
}

// Job is one run.
type Job struct {
	Options
	// Support holds the Release and the objects given beside it. They are never written.
	Support []manifest.File
	Input   []manifest.File
	// Function says that the input is a ResourceList, and that a host reads the output.
	Function bool
	// ObjectsOptional allows an input with no objects, and then runs no mutation.
	ObjectsOptional bool
	// Observe, if set, is called for each object that mutations can touch,
	// from several goroutines. Observed gives what it returned.
	Observe func(krm.Object, mutation.Outcome) any
}

// Run is what a job came to.
type Run struct {
	Results report.Results
	Stream  *manifest.Stream
	// Edits has one edit for each item of the stream. It is nil if the run failed.
	Edits []manifest.Edit
	// List is the input of a function, if it could be read.
	List    *manifest.ResourceList
	Release *krm.Release
	Program *mutation.Program
	// Sources is the Release's scope.
	Sources source.Scope

	job        Job
	observed   []any
	gates      gate.Gates
	needImages bool
	images     []gate.Image // of the rendered objects, if a gate needs them
	inPlace    bool         // kpt will run the function again on its output
}

// Mutate runs a job up to its gates.
func Mutate(ctx context.Context, job Job) *Run {
	run, err := attempt(ctx, job, manifest.Cut(job.Input...))
	if e, ok := errors.AsType[*manifest.Error](err); ok && e.Entangled {
		run, err = attempt(ctx, job, manifest.Whole(job.Input...))
	}
	run.Add(report.Of(err))
	return run
}

// Observed returns what Job.Observe returned, if not nil, in input order.
func Observed[T any](r *Run) []T {
	all := make([]T, len(r.observed))
	for i, v := range r.observed {
		all[i] = v.(T)
	}
	return all
}

// NeedsObjects reports whether a gate looks at the objects.
func (r *Run) NeedsObjects() bool { return r.needImages }

// Add takes more results into account. After an error, no edit stands.
func (r *Run) Add(results report.Results) {
	r.Results = append(r.Results, results...)
	if r.job.Strict {
		r.Results.Strict()
	}
	if r.Results.Failed() {
		r.Edits = nil
	}
}

func attempt(ctx context.Context, job Job, stream *manifest.Stream) (run *Run, err error) {
	run = &Run{Stream: stream, job: job}
	if job.Function {
		if run.List, err = stream.ResourceList(); err != nil {
			return run, err
		}
	}
	if err := run.compile(ctx); err != nil {
		// A list that cannot be cut can make any lookup fail, so say that first.
		if entangled := firstEntangled(run.Sources); entangled != nil {
			return run, entangled
		}
		return run, err
	}
	return run, run.mutate(ctx)
}

func firstEntangled(sources source.Scope) error {
	if sources.Catalog == nil {
		return nil
	}
	return sources.Catalog.Entangled()
}

// compile finds the Release and admits it.
func (r *Run) compile(ctx context.Context) error {
	support, err := readObjects(r.job.Support)
	if err != nil {
		return err
	}
	catalog := krm.NewCatalog(support, r.Stream.Items)
	r.Sources = r.job.scope(catalog)
	config, err := r.findRelease(support, catalog)
	if err != nil {
		return err
	}
	results, err := r.admit(ctx, config, mutation.Options{Partial: r.job.ObjectsOptional && len(r.job.Input) == 0})
	if err != nil {
		return err
	}
	for _, o := range support {
		results = append(results, r.Program.CheckRepeatedKeys(o)...)
	}
	if r.job.Strict {
		results.Strict()
	}
	if results.Failed() {
		return results
	}
	r.Results = slices.Concat(results, r.Sources.Commits())
	return nil
}

// admit decodes and compiles a Release, and returns every fault that it finds.
func (r *Run) admit(ctx context.Context, config krm.Object, options mutation.Options) (report.Results, error) {
	release, results := krm.DecodeRelease(config)
	r.Release, r.Sources.Namespace = release, release.Metadata.Namespace
	r.Sources.Dir, _ = source.FolderOf(config)
	if r.job.Function {
		hostResults, err := r.adaptToKpt()
		if err != nil {
			return nil, err
		}
		results = append(results, hostResults...)
	}
	cluster, err := release.Cluster(r.Sources.Catalog, r.job.Cluster)
	if faults, ok := errors.AsType[report.Results](err); ok {
		results = append(results, faults...)
	} else if err != nil && (!options.Partial || !errors.Is(err, krm.ErrNotFound)) {
		results = append(results, config.Errorf(tree.Path{"spec", "clusterRef"}, "%v", err))
	}
	cluster, options.Partial = tree.Clone(cluster), options.Partial || err != nil
	for key, value := range r.job.Set {
		cluster[key] = value
	}
	r.Sources.Variables = tree.Map{"cluster": cluster, "self": release.Self()}
	program, faults := mutation.Compile(ctx, release, r.Sources, options)
	r.Program, program.InPlace = program, r.inPlace
	gates, gateFaults := gate.Compile(release, r.Sources, r.policyScope, r.job.Gates)
	r.gates, results = gates, slices.Concat(results, faults, gateFaults, deploy.Validate(release))
	if !results.Failed() {
		results = append(results, r.checkSettings()...)
	}
	r.needImages = gates.NeedImages()
	slices.SortStableFunc(results, func(a, b report.Result) int { return a.Line - b.Line })
	return results.WithoutEchoes(), nil
}

func readObjects(files []manifest.File) (objects []krm.Object, err error) {
	var results report.Results
	for _, file := range files {
		docs, err := manifest.Objects(file)
		results = append(results, report.Of(err)...)
		for _, doc := range docs {
			objects = append(objects, krm.Objects(doc)...)
		}
	}
	if results != nil {
		return objects, results
	}
	return objects, nil
}

// checkSettings refuses a key of --set that nothing reads, if it nearly is one that is read.
func (r *Run) checkSettings() (results report.Results) {
	reads := slices.Concat(r.Program.Reads, r.Sources.Reads())
	for _, key := range tree.Keys(r.job.Set) {
		near := schema.NearMiss(key, reads.Under("cluster"))
		if near != "" && !reads.Touches("cluster", key) && !r.Program.AllowsAnywhere(report.NearMiss) {
			fault := report.Faultf("--set gives %q, which the Release never reads; did you mean %q?", key, near).WithID(report.NearMiss)
			results = append(results, report.Result{Severity: report.Error, Message: fault.Error(), ID: fault.ID})
		}
	}
	return results
}
