package pipeline

import (
	"context"
	"io"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// Function runs a ResourceList through its Release.
func Function(ctx context.Context, input manifest.File, options Options) *Run {
	return Render(ctx, Job{Options: options, Input: []manifest.File{input}, Function: true})
}

// Write writes the objects, and for a function the results too. After an error,
// and so without edits, it writes the objects as they came.
func (r *Run) Write(ctx context.Context, out io.Writer) error {
	_, err := report.UntilDone(ctx, func() (any, error) {
		if r.List == nil {
			return nil, r.Stream.Write(out, r.Edits)
		}
		return nil, r.List.Write(out, r.Edits, r.Results.Values())
	})
	return err
}
