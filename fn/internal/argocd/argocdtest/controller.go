package argocdtest

import (
	"fmt"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Fate is how the rollout of a revision goes.
type Fate int

// The fates.
const (
	Healthy Fate = iota
	Degraded
	// NeverReady stays Progressing.
	NeverReady
	// SyncFails fails at once in a manual sync, and after five retries in auto-sync.
	SyncFails
	// SyncRecovers succeeds on a retry.
	SyncRecovers
	// SyncKeepsRetrying stays Running until its operation is ended.
	SyncKeepsRetrying
	// DropsAnObject stays OutOfSync unless the sync prunes.
	DropsAnObject
	// DoesNotRender is refused by PATCH.
	DoesNotRender
)

// The reasons that the server gives.
var (
	DegradedReason = `Deployment "web" exceeded its progress deadline`
	LongReason     = strings.Repeat("rpc error: code = Unknown desc = ", 30) + "spec.replicas: Invalid value: -1"
)

// controller is the application, and the steps that are left of its rollout.
type controller struct {
	spec, operation, status tree.Map
	steps                   []func()
	// compared is the spec that was last compared, and applied the revision that was last synced.
	compared, applied string
}

// step takes the next step. A new pin waits behind a running operation.
func (c *controller) step(fates map[string]Fate) {
	switch {
	case len(c.steps) > 0:
		next := c.steps[0]
		c.steps = c.steps[1:]
		next()
	case c.compared == encode(c.spec):
	case c.automated():
		c.start(fates, tree.At[bool](c.spec, "syncPolicy", "automated", "prune"))
	default:
		c.compare("OutOfSync")
	}
}

func (c *controller) automated() bool {
	automated := tree.Get(c.spec, "syncPolicy", "automated")
	return automated != nil && tree.Get(automated, "enabled") != false
}

// start makes an operation appear, while the rest of the status is still the old one.
func (c *controller) start(fates map[string]Fate, prune bool) {
	spec, revision := c.spec, lastRevision(c.spec)
	fate := fates[revision]
	c.operation = tree.Map{"sync": revisionsOf(spec)}
	delete(c.status, "operationState")
	delete(c.status, "conditions")
	c.steps = []func(){func() {
		c.compareWith(spec, "OutOfSync")
		c.setPhase("Running", "")
	}}
	then := func(step func()) { c.steps = append(c.steps, step) }
	var retry func()
	attempt := 0
	retry = func() {
		attempt++
		c.setPhase("Running", fmt.Sprintf("%s. Retrying attempt #%d", LongReason, attempt))
		if fate == SyncKeepsRetrying {
			then(retry)
		}
	}
	switch fate {
	case SyncKeepsRetrying:
		then(retry)
		return
	case SyncRecovers:
		then(retry)
	case SyncFails:
		for i := 0; i < 5 && c.automated(); i++ {
			then(retry)
		}
		then(func() { c.finish("Failed", LongReason) })
		return
	}
	then(func() { // the health is still the old one
		c.finish("Succeeded", "successfully synced (all tasks run)")
		c.applied = revision
	})
	if fate == DropsAnObject && !prune {
		then(c.skipPruning)
		return
	}
	then(func() {
		c.compareWith(spec, "Synced")
		c.setHealth("Progressing", "Waiting for rollout to finish")
	})
	switch fate {
	case NeverReady:
	case Degraded:
		then(func() { c.setHealth("Degraded", DegradedReason) })
	default:
		then(func() { c.setHealth("Healthy", "") })
	}
}

func (c *controller) compare(status string) { c.compareWith(c.spec, status) }

func (c *controller) compareWith(spec tree.Map, status string) {
	sync := revisionsOf(spec)
	sync["status"], sync["comparedTo"] = status, tree.Map{"source": spec["source"]}
	if spec["sources"] != nil {
		sync["comparedTo"] = tree.Map{"source": tree.Map{"repoURL": ""}, "sources": spec["sources"]}
	}
	c.status["sync"], c.compared = sync, encode(spec)
}

func (c *controller) setHealth(status, message string) {
	c.status["health"] = tree.Map{"status": status}
	c.status["resources"] = []any{tree.Map{"kind": "Deployment", "name": "web", "health": tree.Map{"status": status, "message": message}}}
}

func (c *controller) setPhase(phase, message string) {
	c.status["operationState"] = tree.Map{"operation": c.operation, "phase": phase, "message": message}
}

func (c *controller) finish(phase, message string) {
	c.setPhase(phase, message)
	c.operation = nil
	if phase == "Failed" && c.automated() {
		c.status["conditions"] = []any{tree.Map{"type": "SyncError", "message": "Failed last sync attempt"}}
	}
}

func (c *controller) skipPruning() {
	extra := func(status string) []any {
		return []any{tree.Map{"kind": "ConfigMap", "name": "extra", "status": status}}
	}
	c.status["resources"] = extra("OutOfSync")
	c.status = tree.With(c.status, tree.Map{"resources": extra("PruneSkipped")}, "operationState", "syncResult")
}

// revisionsOf gives a spec's revisions in the form that a status has them.
func revisionsOf(spec tree.Map) tree.Map {
	var revisions []any
	for _, source := range tree.At[[]any](spec, "sources") {
		revisions = append(revisions, tree.At[string](source, "targetRevision"))
	}
	if revisions != nil {
		return tree.Map{"revisions": revisions}
	}
	return tree.Map{"revision": lastRevision(spec)}
}

// lastRevision returns the revision of the last source, which decides the fate.
func lastRevision(spec tree.Map) string {
	sources := append([]any{spec["source"]}, tree.At[[]any](spec, "sources")...)
	return tree.At[string](sources[len(sources)-1], "targetRevision")
}
