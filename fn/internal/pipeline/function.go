package pipeline

import (
	"context"
	"io"

	"github.com/release-fn/release-fn/fn/internal/manifest"
)

// Function runs a ResourceList through its Release, and writes it with the
// results. If they hold an error, the items are written unchanged.
func Function(ctx context.Context, input manifest.File, out io.Writer, options Options) (*Run, error) {
	run := Mutate(ctx, Job{Options: options, Input: []manifest.File{input}, Function: true})
	return run, UntilDone(ctx, func() error {
		if run.List == nil {
			return run.Stream.Write(out, nil)
		}
		return run.List.Write(out, run.Edits, run.Results.Values())
	})
}
