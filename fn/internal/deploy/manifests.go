package deploy

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/argocd"
	"github.com/release-fn/release-fn/fn/internal/git"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// readManifests hands on the manifests of the commit, from each folder that the change ships.
func (d *deployment) readManifests(ctx context.Context) error {
	snapshot, err := d.Repositories.Checkout(ctx, d.to.Repository, d.to.Commit)
	if err != nil {
		return fmt.Errorf("%s: %w", d.to.Repository, err)
	}
	var entries []git.Entry
	for _, pin := range d.change.To {
		if pin.RefOnly {
			return askForManifests("the repository holds the values of a chart")
		}
		listed, err := snapshot.List(pin.Path)
		if err != nil {
			return err
		}
		entries = append(entries, listed...)
	}
	slices.SortFunc(entries, func(a, b git.Entry) int { return strings.Compare(a.Name, b.Name) })
	files, err := readPlain(snapshot, slices.Compact(entries))
	if err != nil {
		return err
	}
	d.Say("Read the manifests from the commit.")
	return d.UseManifests(files, slices.ContainsFunc(d.change.To, func(pin argocd.Pin) bool { return !pin.HasPlugin }))
}

// readPlain reads the files that hold objects, and fails if a tool would have to render any.
func readPlain(snapshot *git.Snapshot, entries []git.Entry) (files []manifest.File, err error) {
	for _, entry := range entries {
		if needsTool(entry) != "" {
			return nil, askForManifests(entry.Name + " is " + needsTool(entry))
		}
	}
	size := 0
	for _, entry := range entries {
		if !manifest.HasExtension(entry.Name) {
			continue
		}
		file, err := snapshot.Read(entry.Name)
		if err != nil {
			return nil, err
		}
		size += len(file.Text)
		if size > report.MaxInput {
			return nil, report.ErrInput
		}
		// With the commit in its name, it cannot be taken for a file on disk.
		file.Name = snapshot.Commit[:12] + ":" + entry.Name
		if mayHoldObjects(file) {
			files = append(files, file)
		}
	}
	if files == nil {
		return nil, askForManifests("the application's folder has none at commit " + snapshot.Commit)
	}
	return files, nil
}

func askForManifests(why string) error {
	return errors.New("a gate needs the manifests, but " + why + "; render the commit, and give the result as a PATH or on stdin")
}

// needsTool says what an entry is, if it keeps its folder from being read as plain manifests.
func needsTool(entry git.Entry) string {
	name := path.Base(entry.Name)
	switch {
	case name == "Chart.yaml":
		return "part of a Helm chart"
	case name == "kustomization.yaml", name == "kustomization.yml", name == "Kustomization":
		return "a kustomization"
	case path.Ext(name) == ".jsonnet":
		return "Jsonnet"
	case !entry.IsFile && (manifest.HasExtension(name) || path.Ext(name) == ""):
		return "a link or a submodule"
	}
	return ""
}

// mayHoldObjects is false for a file of other data, which Argo CD passes over too.
func mayHoldObjects(file manifest.File) bool {
	objects, err := krm.ReadObjects(file)
	return err != nil || slices.ContainsFunc(objects, func(o krm.Object) bool { return o.Ref.Kind != "" })
}
