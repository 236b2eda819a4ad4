// Package fn offers release-fn to Go programs.
//
// A Release lists mutations, which change Kubernetes manifests, and gates, which
// say whether they may be deployed. [Compile] turns one into a [Plan], which can be
// applied to many inputs, side by side. A [Processor] does the same work for
// kyaml's function framework, and package kpt adapts it to kpt's SDK.
//
// The binary does not use this package: package cli reads the ResourceList itself,
// which is faster and keeps its formatting.
package fn

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/web"
	"github.com/release-fn/release-fn/schema"
)

// Options are the caller's choices, which no Release can make. With the zero value, no connection is opened.
type Options struct {
	// Supporting holds YAML or JSON for the objects that the Release names, such as
	// Clusters, MutationSets, ConfigMaps and GitRepositories. They are never written.
	Supporting [][]byte
	// Cluster names a Cluster to use in place of the Release's own.
	Cluster string
	// Values go over the Release's and the Cluster's, as encoding/json writes them.
	Values map[string]any
	// Set overrides a key of cluster, or with the prefix "values." one value.
	Set map[string]string
	// Dir is the folder that File sources are read from and must stay in. The default is the working folder.
	Dir string
	// Strict makes every warning an error.
	Strict bool
	// Enforce makes a gate that is not open an error.
	Enforce bool
	// AllowNetwork lets gates and Git sources open connections.
	AllowNetwork bool
}

func (o Options) internal() pipeline.Options {
	options := pipeline.Options{Cluster: o.Cluster, Set: maps.Clone(o.Set), Dir: o.Dir, Strict: o.Strict, Enforce: o.Enforce}
	if o.AllowNetwork {
		options.Web = web.NewClient(nil)
	}
	return options
}

// Plan is a Release compiled for one cluster, with the sources of its mutations read. It is safe for concurrent use.
type Plan struct{ compiled *pipeline.Reusable }

// Compile compiles a Release given as YAML or JSON, which may hold supporting objects
// too. The error of a faulty Release is a [Results]. Warnings come with each Apply.
func Compile(ctx context.Context, release []byte, o Options) (*Plan, error) {
	var files []manifest.File
	for i, text := range slices.Concat([][]byte{release}, o.Supporting) {
		name := "<release>"
		if i > 0 {
			name = fmt.Sprintf("<supporting %d>", i)
		}
		file, err := manifest.Read(name, bytes.NewReader(text))
		if err != nil {
			return nil, resultsOf(report.Of(err))
		}
		files = append(files, file)
	}
	options := o.internal()
	if o.Values != nil {
		text, err := json.Marshal(o.Values)
		if err != nil {
			return nil, fmt.Errorf("the values: %w", err)
		}
		options.Values = []manifest.File{{Name: "Options.Values", Text: string(text)}}
	}
	compiled, results := pipeline.CompileAhead(ctx, files, options)
	if ctx.Err() != nil || compiled == nil {
		return nil, failure(ctx, resultsOf(results))
	}
	return &Plan{compiled}, nil
}

// CompileRelease is Compile for a Release built in Go. Its apiVersion and kind may be left out.
func CompileRelease(ctx context.Context, release schema.Release, o Options) (*Plan, error) {
	release.APIVersion, release.Kind = cmp.Or(release.APIVersion, schema.APIVersion), cmp.Or(release.Kind, "Release")
	text, err := release.MarshalJSON()
	if err != nil {
		return nil, fmt.Errorf("the Release: %w", err)
	}
	return Compile(ctx, text, o)
}

// Apply runs the mutations on manifests and judges the gates once, as the render command does.
// After an error there is no output. The error is the results, or why the context ended.
func (p *Plan) Apply(ctx context.Context, manifests []byte) ([]byte, Results, error) {
	input, err := manifest.Read("<manifests>", bytes.NewReader(manifests))
	if err != nil {
		results := resultsOf(report.Of(err))
		return nil, results, results
	}
	run := p.compiled.Render(ctx, input, false)
	results := resultsOf(run.Results)
	if run.Results.Failed() {
		return nil, results, failure(ctx, results)
	}
	var out bytes.Buffer
	err = run.Input.Stream.Write(&out, run.Edits)
	return out.Bytes(), results, err
}

// failure returns why the context ended, if it has, and else the results.
func failure(ctx context.Context, results error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return results
}
