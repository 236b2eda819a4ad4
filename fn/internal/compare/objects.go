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
	privacy report.Privacy
}

// find compares the objects of one cluster.
func find(files []outdir.Stored, rendered []pipeline.Rendered) (found []finding, counts Counts, err error) {
	secrets := unrecordedSecrets(files, rendered)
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
		changes := changed(stored[id][0], now, secrets)
		stored[id] = stored[id][1:]
		found = append(found, changes...)
		if len(changes) > 0 {
			counts.Changed++
		} else {
			counts.Unchanged++
		}
	}
	for _, objects := range stored {
		for _, old := range objects {
			counts.Removed++
			found = append(found, removed(old, secrets))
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
		objects, err := krm.ReadObjects(file.File)
		if err != nil && file.Privacy != report.Public {
			return nil, fmt.Errorf("%s is not valid YAML; the cause is withheld, since the file holds secret values", file.Name)
		}
		if err != nil {
			return nil, err
		}
		for _, o := range objects {
			if !o.IsSound() {
				return nil, o.Check()
			}
			stored[o.Ref.Identity()] = append(stored[o.Ref.Identity()], storedObject{o, file.Privacy})
		}
	}
	return stored, nil
}

func added(now pipeline.Rendered) finding {
	c := mutation.Change{Op: tree.Added, Withheld: now.Privacy == report.SecretSource}
	if !c.Withheld {
		c.New, _ = krm.Withhold(now.Value)
	}
	return finding{Change{Change: c}, now.Shown}
}

// removed withholds a name that may have come from a Secret.
func removed(old storedObject, secrets secretValues) finding {
	ref := old.Ref
	if old.privacy == report.SecretSource || secrets.anyIn(ref.String()) {
		ref.Namespace, ref.Name = "", report.Withheld
	}
	return finding{Change{Change: mutation.Change{Change: tree.Change{Op: tree.Removed}}}, ref}
}

func changed(old storedObject, now pipeline.Rendered, secrets secretValues) (found []finding) {
	t, _ := kube.ForKind(now.Ref.APIVersion, now.Ref.Kind)
	group, _ := now.Ref.GroupVersion()
	tainted := max(old.privacy, now.Privacy) == report.SecretSource
	for _, c := range (tree.Differ{Leaves: true}).Diff(old.Value, now.Value, t) {
		shown := mutation.Show(c, old.Value, now.Value, false)
		if tainted || secrets.anyIn([]any{shown.Old, shown.Next, c.Path.String()}) {
			shown = mutation.Withhold(c, schemaPart(t, c.Path))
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
