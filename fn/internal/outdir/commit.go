package outdir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/report"
)

// Commit moves the staged files into place, and removes those of our files that
// are no longer made. If wholeFleet is set, it does so for clusters that were not
// staged too. Once it has changed a file, it goes on even if ctx ends.
func (w *Writer) Commit(ctx context.Context, wholeFleet bool) error {
	var gone []string
	if wholeFleet {
		earlier, err := clustersIn(w.root)
		if err != nil {
			return err
		}
		gone = slices.DeleteFunc(append(earlier, ""), func(cluster string) bool {
			_, isStaged := w.staged[cluster]
			return isStaged
		})
	}
	staged := slices.Sorted(maps.Keys(w.staged))
	if err := w.checkInputs(slices.Concat(staged, gone)); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	w.created = nil
	if err := w.commit(staged, gone); err != nil {
		return fmt.Errorf("%s is only partly updated, so run this again: %w", w.root.Name(), err)
	}
	return nil
}

// checkInputs fails if an input is, or would become, a file of one of the clusters.
func (w *Writer) checkInputs(clusters []string) error {
	for _, input := range slices.Sorted(maps.Keys(w.inputs)) {
		folder := filepath.Dir(input)
		if !slices.ContainsFunc(clusters, func(cluster string) bool { return folderName(cluster) == folder }) {
			continue
		}
		for _, place := range []string{folder, stagingFolder(folder)} {
			listed, err := readRecord(w.root, place)
			if err != nil {
				return err
			}
			if listed.lists(filepath.Base(input)) {
				return fmt.Errorf("%s is both an input and an output; name another folder", w.shown(input))
			}
		}
	}
	return nil
}

func (w *Writer) commit(staged, gone []string) (err error) {
	for _, cluster := range staged {
		folder := folderName(cluster)
		if w.staged[cluster] {
			err = w.root.Rename(stagingFolder(folder), folder)
		} else {
			err = w.update(folder)
		}
		if err != nil {
			return err
		}
	}
	for _, cluster := range gone {
		if err := w.retire(folderName(cluster)); err != nil {
			return err
		}
	}
	return nil
}

// update commits to a folder that exists. At each step, its record lists all our files.
func (w *Writer) update(folder string) error {
	staging := stagingFolder(folder)
	move := func(from, to string) error {
		return w.root.Rename(filepath.Join(staging, from), filepath.Join(folder, to))
	}
	next, err := readRecord(w.root, staging)
	if err == nil && next != nil {
		err = move(interimName, recordName)
	}
	if err != nil {
		return err
	}
	entries, err := fs.ReadDir(w.root.FS(), filepath.ToSlash(staging))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Name() == recordName {
			continue
		}
		if err := move(entry.Name(), entry.Name()); err != nil {
			return err
		}
	}
	current, err := readRecord(w.root, folder)
	if err != nil || current == nil {
		return err
	}
	if next == nil {
		return w.restrict(folder, current)
	}
	if err := errors.Join(w.restrict(folder, next), w.removeStale(folder, current, next)); err != nil {
		return err
	}
	return move(recordName, recordName)
}

// restrict closes private files to others. One that did not change may be open, as after a Git checkout.
func (w *Writer) restrict(folder string, listed *record) error {
	for name, privacy := range listed.files {
		if privacy == report.Public {
			continue
		}
		info, err := w.root.Lstat(filepath.Join(folder, name))
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			err = w.root.Chmod(filepath.Join(folder, name), 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// removeStale removes the files of old that next does not list. A link or a folder in a file's place is foreign.
func (w *Writer) removeStale(folder string, old, next *record) error {
	for name := range old.files {
		if next.lists(name) {
			continue
		}
		info, err := w.root.Lstat(filepath.Join(folder, name))
		if err == nil && info.Mode().IsRegular() {
			err = w.root.Remove(filepath.Join(folder, name))
		}
		if unlessMissing(err) != nil {
			return err
		}
	}
	return nil
}

// retire removes all our files from a folder, and the folder if that empties it.
func (w *Writer) retire(folder string) error {
	old, err := readRecord(w.root, folder)
	if err != nil || old == nil {
		return err
	}
	if err := w.removeStale(folder, old, nil); err != nil {
		return err
	}
	if err := w.root.Remove(filepath.Join(folder, recordName)); err != nil || folder == "." {
		return err
	}
	err = w.root.Remove(folder)
	if errors.Is(err, fs.ErrExist) { // it holds foreign files
		return nil
	}
	return err
}
