package argocd

import (
	"cmp"
	"fmt"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// State is what we read of an application.
type State struct {
	Metadata struct {
		OwnerReferences []struct{ Kind, Name string }
	}
	Spec struct {
		sourceList
		SourceHydrator any
		SyncPolicy     struct{ Automated *struct{ Enabled *bool } }
	}
	// Operation is set from when an operation is asked for until it ends.
	Operation *operation
	Status    struct {
		Sync struct {
			revisionList
			Status     string
			ComparedTo sourceList
		}
		Health     health
		Resources  []resource
		Conditions []struct{ Type, Message string }
		// OperationState is of the latest operation, however long ago that was.
		OperationState struct {
			Operation      operation
			Phase, Message string
			SyncResult     struct{ Resources []resource }
		}
	}
}

// sourceList is one source or several. Sources outranks Source.
type sourceList struct {
	Source  tree.Map
	Sources []tree.Map
}

func (l sourceList) all() []tree.Map {
	if len(l.Sources) > 0 || l.Source == nil {
		return l.Sources
	}
	return []tree.Map{l.Source}
}

// revisionList has a commit for each source, in the order of the spec.
type revisionList struct {
	Revision  string
	Revisions []string
}

// match reports whether each pin's source is at the pin's revision.
func (l revisionList) match(pins []Pin) bool {
	revisions := l.Revisions
	if len(revisions) == 0 {
		revisions = []string{l.Revision}
	}
	for _, pin := range pins {
		if pin.index >= len(revisions) || revisions[pin.index] != pin.Revision {
			return false
		}
	}
	return true
}

type operation struct{ Sync revisionList }

type health struct{ Status, Message string }

// resource is an object of the application, or what a sync did with one.
type resource struct {
	Kind, Namespace, Name      string
	Status, Message, HookPhase string
	Health                     health
}

func (r resource) String() string {
	return report.Ref{Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}.String()
}

// ApplicationSet returns the name of the set that owns the application, or "".
func (s State) ApplicationSet() string {
	for _, owner := range s.Metadata.OwnerReferences {
		if owner.Kind == "ApplicationSet" {
			return owner.Name
		}
	}
	return ""
}

// SyncsItself reports whether auto-sync is on.
func (s State) SyncsItself() bool {
	automated := s.Spec.SyncPolicy.Automated
	return automated != nil && (automated.Enabled == nil || *automated.Enabled)
}

// Busy reports whether an operation is about to run, or is running.
func (s State) Busy() bool {
	phase := s.Status.OperationState.Phase
	return s.Operation != nil || phase == "Running" || phase == "Terminating"
}

// BusyWith reports whether that operation syncs to the revisions of some pins.
func (s State) BusyWith(pins []Pin) bool {
	return s.Busy() && cmp.Or(s.Operation, &s.Status.OperationState.Operation).Sync.match(pins)
}

// Moved is the error for a pin that someone else has changed.
type Moved struct{ error }

// Holds returns Moved unless the application has all the pins.
func (s State) Holds(pins []Pin) error {
	current := s.pins()
	for _, pin := range pins {
		if pin.index >= len(current) {
			return Moved{fmt.Errorf("someone else has removed %s", pin.pointer)}
		}
		now := current[pin.index]
		switch {
		case now.pointer != pin.pointer || now.repository != pin.repository:
			return Moved{fmt.Errorf("someone else has replaced %s", pin.pointer)}
		case now.Revision != pin.Revision || now.Path != pin.Path:
			return Moved{fmt.Errorf("someone else has moved %s from %s to %s", pin.pointer, pin, now)}
		}
	}
	return nil
}
