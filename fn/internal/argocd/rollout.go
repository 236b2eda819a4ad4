package argocd

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Outcome is how a rollout stands.
type Outcome string

// The outcomes.
const (
	Pending Outcome = "pending"
	Live    Outcome = "live"
	Failed  Outcome = "failed"
)

// Rollout judges from one reading whether the pins are live and healthy, and says
// why. Much of a status may still be about an earlier commit, so each part is
// believed only once the status shows that it is about these pins.
func (s State) Rollout(pins []Pin) (Outcome, string) {
	sync, last := s.Status.Sync, s.Status.OperationState
	lastFailed, lastIsOurs := last.Phase == "Failed" || last.Phase == "Error", last.Operation.Sync.match(pins)
	conditions := s.errorConditions(lastFailed && !lastIsOurs)
	standing := fmt.Sprintf("it is %s and %s", cmp.Or(sync.Status, "Unknown"), cmp.Or(s.Status.Health.Status, "Unknown"))
	switch {
	case s.BusyWith(pins) && lastIsOurs && !lastFailed:
		// Auto-sync stays Running while it retries, and a retry may succeed.
		return Pending, because("the sync is running", s.syncMessages(), s.healthMessages())
	case s.BusyWith(pins):
		return Pending, "the sync is starting"
	case s.Busy():
		return Pending, because("an operation for another revision is running", s.syncMessages())
	case !reflect.DeepEqual(sync.ComparedTo.all(), s.Spec.all()):
		return Pending, because("Argo CD has not yet compared the commit", s.errorConditions(false))
	case lastFailed && lastIsOurs:
		return Failed, because("the sync failed", s.syncMessages(), s.healthMessages(), conditions)
	case conditions != nil:
		return Failed, because("Argo CD reports an error", conditions)
	case !sync.match(pins):
		return Pending, "Argo CD has not yet compared the commit"
	case s.errorConditions(false) != nil:
		return Pending, because("the error of an earlier sync is still shown", s.errorConditions(false))
	case sync.Status != "Synced" && lastIsOurs && s.onlyPruningIsLeft():
		return Failed, because("it stays OutOfSync until objects are pruned, by --sync --prune or by automated.prune", s.outOfSync())
	case sync.Status != "Synced" && lastIsOurs:
		return Pending, because(standing, s.outOfSync())
	case sync.Status != "Synced":
		return Pending, because(standing+", and no sync has started (a closed sync window holds one back)", s.outOfSync())
	case s.Status.Health.Status == "Degraded":
		return Failed, because("it is Degraded", s.healthMessages())
	case s.Status.Health.Status != "Healthy":
		return Pending, because(standing, s.healthMessages())
	}
	return Live, standing
}

func because(summary string, details ...[]string) string {
	all := slices.Concat(details...)
	if len(all) == 0 {
		return summary
	}
	return summary + ": " + strings.Join(all, "; ")
}

func (s State) errorConditions(skipSyncError bool) (messages []string) {
	for _, c := range s.Status.Conditions {
		if strings.HasSuffix(c.Type, "Error") && (c.Type != "SyncError" || !skipSyncError) {
			messages = append(messages, c.Type+": "+c.Message)
		}
	}
	return messages
}

// syncMessages returns what the latest operation says, and what it says of the objects that failed.
func (s State) syncMessages() (messages []string) {
	last := s.Status.OperationState
	if last.Message != "" {
		messages = append(messages, last.Message)
	}
	for _, r := range last.SyncResult.Resources {
		failed := r.Status == "SyncFailed" || r.HookPhase == "Failed" || r.HookPhase == "Error"
		if failed && !strings.Contains(last.Message, r.Message) {
			messages = append(messages, fmt.Sprintf("%s: %s", r, r.Message))
		}
	}
	return messages
}

func (s State) healthMessages() (messages []string) {
	if s.Status.Health.Message != "" {
		messages = append(messages, s.Status.Health.Message)
	}
	for _, r := range s.Status.Resources {
		if r.Health.Status != "" && r.Health.Status != "Healthy" {
			messages = append(messages, strings.TrimSuffix(fmt.Sprintf("%s is %s: %s", r, r.Health.Status, r.Health.Message), ": "))
		}
	}
	return messages
}

func (s State) outOfSync() (names []string) {
	for _, r := range s.Status.Resources {
		if r.Status == "OutOfSync" {
			names = append(names, r.String())
		}
	}
	return names
}

// onlyPruningIsLeft reports whether all that is out of sync is what the latest operation declined to prune.
func (s State) onlyPruningIsLeft() bool {
	skipped := map[string]bool{}
	for _, r := range s.Status.OperationState.SyncResult.Resources {
		skipped[r.String()] = r.Status == "PruneSkipped"
	}
	left := s.outOfSync()
	return left != nil && !slices.ContainsFunc(left, func(name string) bool { return !skipped[name] })
}
