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
)

// Processor applies the Release that is a ResourceList's functionConfig, which it compiles
// for each list. The zero value is ready to use, and opens no connection.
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
	// Dir is the folder of File sources. The default is the Release's kpt package, or else the working folder.
	Dir string
	// Context, if set, can end Process early.
	Context context.Context
}

var _ framework.ResourceListProcessor = Processor{}

// Process changes the list's items and adds to its results. If it returns an
// error, the results say why and the items are as they were.
func (p Processor) Process(list *framework.ResourceList) error {
	ctx := p.Context
	if ctx == nil {
		ctx = context.Background()
	}
	options := Options{Cluster: p.Cluster, Set: p.Set, Dir: p.Dir, Strict: p.Strict, Enforce: p.Enforce, AllowNetwork: p.AllowNetwork}
	return process(ctx, list, func(input manifest.File) *pipeline.Result { return pipeline.Function(ctx, input, options.internal()) })
}

// Processor returns a processor that applies the plan, whatever a list's functionConfig is.
// In all else it works as [Processor.Process] does.
func (p *Plan) Processor(ctx context.Context) framework.ResourceListProcessor {
	return framework.ResourceListProcessorFunc(func(list *framework.ResourceList) error {
		return process(ctx, list, func(input manifest.File) *pipeline.Result { return p.compiled.Render(ctx, input, true) })
	})
}

// process takes a list to text, through render, and back.
func process(ctx context.Context, list *framework.ResourceList, render func(manifest.File) *pipeline.Result) error {
	var in strings.Builder
	writer := kio.ByteWriter{
		Writer: &in, FunctionConfig: list.FunctionConfig, KeepReaderAnnotations: true,
		WrappingAPIVersion: kio.ResourceListAPIVersion, WrappingKind: kio.ResourceListKind,
	}
	if err := writer.Write(list.Items); err != nil {
		return err
	}
	run := render(manifest.File{Name: "ResourceList", Text: in.String()})

	var results framework.Results
	if err := yaml.Unmarshal([]byte(tree.JSON(run.Results.Values())), &results); err != nil {
		return err
	}
	list.Results = append(list.Results, results...)
	if run.Results.Failed() {
		return failure(ctx, results)
	}
	reader := kio.ByteReader{Reader: strings.NewReader(run.Input.Stream.Text(run.Edits)), OmitReaderAnnotations: true}
	items, err := reader.Read()
	if err == nil {
		list.Items = items
	}
	return err
}
