// Package fn offers release-fn to Go programs, as a processor for kyaml's
// function framework. The binary does not use it: package cli reads the
// ResourceList itself, which is faster and keeps its formatting.
package fn

import (
	"context"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/yaml"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/web"
)

// Processor applies the Release that is a ResourceList's functionConfig. The zero
// value is ready to use, and opens no connection.
type Processor struct {
	// Cluster names a Cluster to use in place of the Release's own.
	Cluster string
	// Set overrides cluster values.
	Set map[string]string
	// Strict makes every warning an error.
	Strict bool
	// Enforce makes a gate that is not open an error.
	Enforce bool
	// AllowNetwork lets gates and Git sources open connections.
	AllowNetwork bool
}

var _ framework.ResourceListProcessor = Processor{}

// Process changes the list's items and adds to its results. If it returns an
// error, the results say why and the items are as they were.
func (p Processor) Process(list *framework.ResourceList) error {
	var in strings.Builder
	writer := kio.ByteWriter{
		Writer: &in, FunctionConfig: list.FunctionConfig, KeepReaderAnnotations: true,
		WrappingAPIVersion: kio.ResourceListAPIVersion, WrappingKind: kio.ResourceListKind,
	}
	if err := writer.Write(list.Items); err != nil {
		return err
	}
	options := pipeline.Options{Cluster: p.Cluster, Set: p.Set, Strict: p.Strict, Enforce: p.Enforce}
	if p.AllowNetwork {
		options.Web = web.NewClient(nil)
	}
	run := pipeline.Function(context.Background(), manifest.File{Name: "ResourceList", Text: in.String()}, options)

	var results framework.Results
	if err := yaml.Unmarshal([]byte(tree.JSON(run.Results.Values())), &results); err != nil {
		return err
	}
	list.Results = append(list.Results, results...)
	if run.Results.Failed() {
		return results
	}
	reader := kio.ByteReader{Reader: strings.NewReader(run.Input.Stream.Text(run.Edits)), OmitReaderAnnotations: true}
	items, err := reader.Read()
	if err == nil {
		list.Items = items
	}
	return err
}
