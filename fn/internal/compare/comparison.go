package compare

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/outdir"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Comparison gathers the changes of clusters, which may be added concurrently. It holds
// each distinct change and each distinct set of objects once, and a bit for each cluster.
type Comparison struct {
	mu                      sync.Mutex
	clusters, changed, news []string
	counts                  Counts
	changes                 map[digest]*gathered
	objectSets              map[digest][]report.Ref
}

type digest [sha256.Size]byte

type gathered struct {
	Change
	// clusters has, for each set of objects, the indexes of the clusters in which just those get the change.
	clusters map[digest]*big.Int
}

func digestOf(parts ...any) digest { return sha256.Sum256(fmt.Appendf(nil, "%#v", parts)) }

func (c Change) digest() digest {
	next := ""
	if c.Op == tree.Moved {
		next = c.Next
	}
	return digestOf(c.field(), next, tree.JSON(c.Old), tree.JSON(c.New))
}

// field is what changes have in common that differ only in their values.
func (c Change) field() string {
	return fmt.Sprint(c.Path.String(), " ", c.Op, c.Withheld, c.Immutable)
}

// AddNew notes a cluster for which nothing is stored.
func (c *Comparison) AddNew(cluster string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.news = append(c.news, cluster)
}

// Add compares what is stored for a cluster with what was rendered for it.
func (c *Comparison) Add(cluster string, stored []outdir.Stored, rendered []pipeline.Rendered) error {
	found, counts, err := find(stored, rendered)
	if err != nil {
		return err
	}
	slices.SortStableFunc(found, func(a, b finding) int { return compareRefs(a.object, b.object) })
	changes, objects := map[digest]Change{}, map[digest][]report.Ref{}
	for _, f := range found {
		key := f.digest()
		changes[key], objects[key] = f.Change, append(objects[key], f.object)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	for key, change := range changes {
		c.note(key, change, objects[key], len(c.clusters))
	}
	c.clusters = append(c.clusters, cluster)
	if len(found) > 0 {
		c.changed = append(c.changed, cluster)
	}
	c.counts.Changed += counts.Changed
	c.counts.Added += counts.Added
	c.counts.Removed += counts.Removed
	c.counts.Unchanged += counts.Unchanged
	return nil
}

func (c *Comparison) note(key digest, change Change, objects []report.Ref, cluster int) {
	if c.changes == nil {
		c.changes, c.objectSets = map[digest]*gathered{}, map[digest][]report.Ref{}
	}
	set := digestOf(objects)
	if c.objectSets[set] == nil {
		for _, ref := range objects {
			c.objectSets[set] = append(c.objectSets[set], report.Ref{
				APIVersion: strings.Clone(ref.APIVersion), Kind: strings.Clone(ref.Kind),
				Namespace: strings.Clone(ref.Namespace), Name: strings.Clone(ref.Name),
			})
		}
	}
	if c.changes[key] == nil {
		change.Old, change.New, change.Next = detach(change.Old), detach(change.New), strings.Clone(change.Next)
		change.Path = slices.Clone(change.Path)
		for i, token := range change.Path {
			change.Path[i] = strings.Clone(token)
		}
		c.changes[key] = &gathered{change, map[digest]*big.Int{}}
	}
	clusters := c.changes[key].clusters
	if clusters[set] == nil {
		clusters[set] = new(big.Int)
	}
	clusters[set].SetBit(clusters[set], cluster, 1)
}

// detach copies a value, whose strings would keep the text of a whole file in memory.
func detach(v any) any { return tree.MapStrings(v, strings.Clone) }
