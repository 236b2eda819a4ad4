package gate

import (
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Phase is the state of a whole Release.
type Phase string

// The phases.
const (
	Ready    Phase = "Ready"
	Waiting  Phase = "Waiting"
	Errored  Phase = "Errored"
	Failed   Phase = "Failed"
	Released Phase = "Released"
)

// Status is how far a Release has come.
type Status struct {
	// SHA is the commit, once it is pinned.
	SHA      string
	Phase    Phase
	Verdicts Verdicts
	// Previous is the revision that the application had before deploy.
	Previous string
	// Reason is why a rollout failed, in Argo CD's words.
	Reason string
	// RolledBack says that the application has its previous revision again.
	RolledBack bool
}

// Status returns the status that one pass gives.
func (vs Verdicts) Status() Status {
	return Status{Phase: map[State]Phase{Open: Ready, Closed: Waiting, Unknown: Errored}[vs.State()], Verdicts: vs}
}

// Value returns the status in the form of the GatedRelease proposal.
func (s Status) Value() tree.Map {
	gates := make([]any, len(s.Verdicts))
	for i, v := range s.Verdicts {
		meta := tree.Map{"type": v.Gate.Type, "reason": report.Line(v.Reason)}
		if v.State == Unknown {
			meta["lastError"] = meta["reason"]
		}
		if v.State == Unknown && !v.Blocks() {
			meta["onUnknown"] = v.Gate.OnUnknown
		}
		if !v.NotBefore.IsZero() {
			meta["notBefore"] = Stamp(v.NotBefore)
		}
		if v.Output != "" {
			meta["output"] = report.Line(v.Output)
		}
		if v.Overridden {
			meta["overridden"] = true
		}
		gates[i] = tree.Map{"name": v.Gate.Name, "state": string(v.State), "meta": meta}
	}
	status := tree.Map{"state": string(s.Phase), "gates": gates}
	if s.SHA != "" {
		status["sha"] = s.SHA
	}
	if s.Previous != "" {
		status["previous"] = s.Previous
	}
	if s.Reason != "" {
		status["reason"] = report.Line(s.Reason)
	}
	if s.RolledBack {
		status["rolledBack"] = true
	}
	return status
}
