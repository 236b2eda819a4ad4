package pipeline

import (
	"context"
	"io"

	"github.com/release-fn/release-fn/fn/internal/manifest"
)

// Function runs a ResourceList through its Release.
func Function(ctx context.Context, input manifest.File, options Options) *Run {
	return Mutate(ctx, Job{Options: options, Input: []manifest.File{input}, Function: true})
}

// Write writes the objects, and for a function the results too. After an error,
// and so without edits, it writes the objects as they came.
func (r *Run) Write(ctx context.Context, out io.Writer) error {
	return UntilDone(ctx, func() error {
		if r.List == nil {
			return r.Stream.Write(out, r.Edits)
		}
		return r.List.Write(out, r.Edits, r.Results.Values())
	})
}
