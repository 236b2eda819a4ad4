// Package compare finds how rendered objects differ from stored ones, over many clusters.
//
// A finding is one change to one object in one cluster. Equal findings are merged
// into an entry, whose places say which objects get it in which clusters. Values
// are withheld before anything is merged, so that the merging tells nothing of them.
package compare

import (
	"fmt"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/outdir"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Change is a change as it may be shown. With no path, it adds or removes an object.
type Change struct {
	mutation.Change
	Immutable bool
}

// Counts counts objects, each once for every cluster that has it.
type Counts struct{ Changed, Added, Removed, Unchanged int }

type finding struct {
	Change
	object report.Ref
}

type storedObject struct {
	krm.Object
	private bool
}

// find compares the objects of one cluster.
func find(files []outdir.Stored, rendered []pipeline.Rendered) (found []finding, counts Counts, err error) {
	files, rest := withoutEqualText(files, rendered)
	counts.Unchanged = len(rendered) - len(rest)
	stored, err := parse(files)
	if err != nil {
		return nil, counts, err
	}
	for _, now := range rest {
		id := now.Ref.Identity()
		if len(stored[id]) == 0 {
			counts.Added++
			found = append(found, added(now))
			continue
		}
		changes := changed(stored[id][0], now)
		stored[id] = stored[id][1:]
		found = append(found, changes...)
		if len(changes) > 0 {
			counts.Changed++
		} else {
			counts.Unchanged++
		}
	}
	secretNames := slices.ContainsFunc(rendered, func(r pipeline.Rendered) bool { return r.Shown != r.Ref })
	for _, objects := range stored {
		for _, old := range objects {
			counts.Removed++
			found = append(found, removed(old, secretNames))
		}
	}
	return found, counts, nil
}

// withoutEqualText drops each file that is the very text of a rendered object, and that object.
func withoutEqualText(files []outdir.Stored, rendered []pipeline.Rendered) (otherFiles []outdir.Stored, others []pipeline.Rendered) {
	unmatched := make(map[string]int, len(files))
	for _, file := range files {
		unmatched[file.Text]++
	}
	for _, r := range rendered {
		if unmatched[r.Text] > 0 {
			unmatched[r.Text]--
		} else {
			others = append(others, r)
		}
	}
	for _, file := range files {
		if unmatched[file.Text] > 0 {
			unmatched[file.Text]--
			otherFiles = append(otherFiles, file)
		}
	}
	return otherFiles, others
}

// parse returns the objects by identity. Those with a generateName may share one.
func parse(files []outdir.Stored) (map[report.Ref][]storedObject, error) {
	stored := map[report.Ref][]storedObject{}
	for _, file := range files {
		docs, err := manifest.Objects(file.File)
		if err != nil && file.Private {
			return nil, fmt.Errorf("%s is not valid YAML; the cause is withheld, since the file holds secret values", file.Name)
		}
		if err != nil {
			return nil, err
		}
		for _, doc := range docs {
			for _, o := range krm.Objects(doc) {
				if !o.IsSound() {
					return nil, o.Check()
				}
				stored[o.Ref.Identity()] = append(stored[o.Ref.Identity()], storedObject{o, file.Private})
			}
		}
	}
	return stored, nil
}

func added(now pipeline.Rendered) finding {
	c := mutation.Change{Change: tree.Change{Op: tree.Added}, Withheld: now.Privacy == report.SecretSource}
	if !c.Withheld {
		c.New, _ = krm.Withhold(now.Value)
	}
	return finding{Change{Change: c}, now.Shown}
}

// removed withholds a name that may have come from a Secret. A Secret's own name is
// shown, unless the Release takes names from Secrets.
func removed(old storedObject, secretNames bool) finding {
	ref := old.Ref
	if old.private && (ref.Kind != "Secret" || secretNames) {
		ref.Namespace, ref.Name = "", report.Withheld
	}
	return finding{Change{Change: mutation.Change{Change: tree.Change{Op: tree.Removed}}}, ref}
}

func changed(old storedObject, now pipeline.Rendered) (found []finding) {
	t, _ := kube.ForKind(now.Ref.APIVersion, now.Ref.Kind)
	group, _ := now.Ref.GroupVersion()
	// The record does not say why a file is private, so any of its values may be a Secret's.
	secretKeys := now.Privacy == report.SecretSource || old.private && now.Ref.Kind != "Secret"
	for _, c := range (tree.Differ{Leaves: true}).Diff(old.Value, now.Value, t) {
		var shown mutation.Change
		switch {
		case secretKeys:
			shown = mutation.Withhold(c, schemaPart(t, c.Path))
		case old.private:
			shown = mutation.Withhold(c, c.Path)
		default:
			shown = mutation.Show(c, old.Value, now.Value, false)
		}
		found = append(found, finding{Change{shown, kube.IsImmutable(group, now.Ref.Kind, old.Value, c.Path)}, now.Shown})
	}
	return found
}

// schemaPart cuts a path at the first token that is not a field of the kind.
func schemaPart(t *kube.Type, path tree.Path) tree.Path {
	for i, token := range path {
		usual := i == 0 && (token == "metadata" || token == "spec")
		known := t != nil && slices.Contains(t.FieldNames(), token)
		if !usual && !known {
			return path[:i].Child(report.Withheld)
		}
		t = t.Field(token)
	}
	return path
}
