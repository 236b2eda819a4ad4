package gate

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/web"
)

// State is the answer of a gate.
type State string

// The states of a gate.
const (
	Open    State = "open"
	Closed  State = "closed"
	Unknown State = "unknown"
)

// Verdict is what a gate came to.
type Verdict struct {
	Gate  *Gate
	State State
	// Reason holds no reading of the clock, since kpt stores results in the package.
	Reason string
	// Output is the last line that a container printed.
	Output string
	// NotBefore is when a closed gate will open, if that is known.
	NotBefore  time.Time
	Overridden bool

	// mayChange says that the gate could open before NotBefore after all.
	mayChange bool
	// scanned is the platform of a report that was within the limits.
	scanned string
	// unasked says that the gate was not allowed to call out.
	unasked bool
}

func open(format string, args ...any) Verdict {
	return Verdict{State: Open, Reason: fmt.Sprintf(format, args...)}
}

func closed(format string, args ...any) Verdict {
	return Verdict{State: Closed, Reason: fmt.Sprintf(format, args...)}
}

func unknown(format string, args ...any) Verdict {
	err := fmt.Errorf(format, args...)
	return Verdict{State: Unknown, Reason: err.Error(), unasked: errors.Is(err, errNotAsked) || errors.Is(err, web.ErrNotAllowed)}
}

// Blocks reports whether the verdict keeps a deployment back.
func (v Verdict) Blocks() bool {
	return v.State == Closed || v.State == Unknown && v.Gate.OnUnknown != "allow"
}

func (v Verdict) String() string {
	return fmt.Sprintf("gate %s (%s) is %s: %s", v.Gate.Name, v.Gate.Type, v.State, v.Reason)
}

// Stamp spells a time as messages and the status do, rounded up to the second.
func Stamp(t time.Time) string {
	return t.Add(time.Second - 1).UTC().Format(time.RFC3339)
}

// Verdicts are those of one pass.
type Verdicts []Verdict

// Blocking returns the verdicts that keep a deployment back.
func (vs Verdicts) Blocking() Verdicts {
	return slices.DeleteFunc(slices.Clone(vs), func(v Verdict) bool { return !v.Blocks() })
}

// State returns Open if no gate blocks, else Closed if any is closed, else Unknown.
func (vs Verdicts) State() State {
	blocking := vs.Blocking()
	switch {
	case len(blocking) == 0:
		return Open
	case slices.ContainsFunc(blocking, func(v Verdict) bool { return v.State == Closed }):
		return Closed
	}
	return Unknown
}

// Results returns one result for each gate of a Release.
func (vs Verdicts) Results(release krm.Object, enforce bool) (results report.Results) {
	for _, v := range vs {
		r := release.Result(report.Warning, v.String())
		r.Tags, r.Chosen = tree.Map{"gate": v.Gate.Name, "state": string(v.State)}, !v.Blocks()
		r.Gate = map[State]report.GateState{Closed: report.GateClosed, Unknown: report.GateUnknown}[v.State]
		switch {
		case v.Blocks() && enforce:
			r.Severity = report.Error
		case v.Blocks():
			r.Message += "; it is not enforced without gatePolicy: enforce or --enforce"
		case v.State == Unknown:
			r.Message += "; it is not enforced, as it says onUnknown: allow"
		case !v.Overridden:
			r.Severity = report.Info
		}
		results = append(results, r)
	}
	return results
}
