package pipeline

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Outputs say what a run is to gather beside its edits. Each costs time or memory.
type Outputs struct {
	WithDigest, WithEffects, WithOutcomes, WithObjects bool
	// WithInputImages has the gates judge the images of every object as it came in, too.
	WithInputImages bool
}

// Rendered is one object of the output.
type Rendered struct {
	// Ref is its identity, and Shown what a message may call it.
	Ref, Shown report.Ref
	Value      tree.Map
	// Text is a YAML document that holds just this object.
	Text string
	// Privacy is raised if it is or holds a Secret, or any of its values may have come from one.
	Privacy report.Privacy
}

// Result is what a plan made of an input.
type Result struct {
	Input *Input
	// Plan is nil if there is no Release.
	Plan    *Plan
	Results report.Results
	// Edits has one edit for each item of the input. It is nil if the run failed.
	Edits []manifest.Edit

	gathered
}

// gathered is what the outputs ask for, of each object that mutations can touch, in order.
type gathered struct {
	Effects [][]mutation.Effect
	// Outcomes leaves out the objects of which there is nothing to tell.
	Outcomes []mutation.Outcome
	Objects  []Rendered

	digests []string
	images  []gate.Image // if a gate needs them
}

func (g *gathered) append(more gathered) {
	g.Effects, g.Outcomes = append(g.Effects, more.Effects...), append(g.Outcomes, more.Outcomes...)
	g.Objects = append(g.Objects, more.Objects...)
	g.digests, g.images = append(g.digests, more.digests...), append(g.images, more.images...)
}

// Add takes more results into account. After an error, no edit stands.
func (r *Result) Add(results report.Results) {
	r.Results = append(r.Results, results...)
	if r.Plan != nil && r.Plan.Options.Strict {
		r.Results.Strict()
	}
	if r.Results.Failed() {
		r.Edits = nil
	}
}

// Write writes the objects, and for a function the results too. After an error,
// and so without edits, it writes the objects as they came.
func (r *Result) Write(ctx context.Context, out io.Writer) error {
	_, err := report.UntilDone(ctx, func() (any, error) {
		if r.Input.List == nil {
			return nil, r.Input.Stream.Write(out, r.Edits)
		}
		return nil, r.Input.List.Write(out, r.Edits, r.Results.Values())
	})
	return err
}

// Digest returns the renderRef: the SHA-256 of the sorted lines that each hold,
// in hex, the SHA-256 of one rendered object as compact JSON with sorted keys.
func (r *Result) Digest() string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(strings.Join(slices.Sorted(slices.Values(r.digests)), ""))))
}

func (r *Result) gateEnv() gate.Env {
	return gate.Env{Options: r.Plan.Options.Gates, Web: r.Plan.Options.Web, Images: r.images, Git: r.Plan.Sources.Git}
}

// Judge judges the gates once.
func (r *Result) Judge(ctx context.Context) (gate.Status, error) {
	return r.Plan.Gates.Judge(ctx, r.gateEnv()).Status(), context.Cause(ctx)
}

// AddVerdicts judges the gates once and adds their results, unless the run has failed.
func (r *Result) AddVerdicts(ctx context.Context) {
	if r.Results.Failed() {
		return
	}
	status, err := r.Judge(ctx)
	release := r.Plan.Release
	r.Add(status.Verdicts.Results(release.Object, r.Plan.Options.Enforce || release.Spec.GatePolicy == "enforce"))
	r.Add(report.Of(err))
}

// Wait judges the gates until they all pass at once.
func (r *Result) Wait(ctx context.Context, w gate.Wait) (gate.Status, error) {
	verdicts, err := r.Plan.Gates.Wait(ctx, r.gateEnv(), w)
	status := verdicts.Status()
	if err != nil {
		status.Phase = gate.Errored
	}
	if _, gaveUp := errors.AsType[gate.GaveUp](err); gaveUp {
		status.Phase = gate.Failed
	}
	return status, err
}
