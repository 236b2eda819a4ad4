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

// Render runs the mutations, then judges the gates once and adds their results.
func Render(ctx context.Context, job Job) *Run {
	run := Mutate(ctx, job)
	if !run.Results.Failed() {
		status, err := run.Judge(ctx)
		run.Add(status.Verdicts.Results(run.Release.Object, job.Enforce || run.Release.Spec.GatePolicy == "enforce"))
		run.Add(report.Of(err))
	}
	return run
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
