package outdir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"syscall"

	"github.com/release-fn/release-fn/fn/internal/report"
)

// interimName is the staged record of both the old files and the new. It is in
// force during a commit, so that one which is cut short disowns no file.
const interimName = ".interim"

// Object is what one file holds.
type Object struct {
	Ref     report.Ref // names the file, so it must hold nothing secret
	Text    string
	Privacy report.Privacy // unless it is public, only the owner may read the file
}

// Stage sets aside the files of a cluster ("" for a run with no fleet) that differ
// from those in its folder. Calls for different clusters may run side by side.
func (w *Writer) Stage(ctx context.Context, cluster string, objects []Object) error {
	folder := folderName(cluster)
	info, err := w.root.Lstat(folder)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err == nil && !info.IsDir() {
		return inTheWay(w.shown(folder))
	}
	if err == nil || isNew {
		err = w.stage(ctx, cluster, objects, isNew)
	}
	if errors.Is(err, syscall.ENOSPC) {
		err = syscall.ENOSPC // without the file's name, all clusters share this fault, and it is said once
	}
	if err != nil {
		return fmt.Errorf("writing to %s: %w", w.root.Name(), err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.staged[cluster] = isNew
	return nil
}

func (w *Writer) stage(ctx context.Context, cluster string, objects []Object, isNew bool) error {
	folder := folderName(cluster)
	files := map[string]Object{}
	next := &record{cluster: cluster, files: map[string]report.Privacy{}}
	for i, name := range fileNames(objects) {
		files[name], next.files[name] = objects[i], objects[i].Privacy
	}
	if isNew {
		files[recordName] = Object{Text: next.String()}
	} else if err := w.keepChanges(folder, next, files); err != nil {
		return err
	}
	if err := w.root.Mkdir(stagingFolder(folder), 0o777); err != nil {
		return err
	}
	staging, err := w.root.OpenRoot(stagingFolder(folder))
	if err != nil {
		return err
	}
	defer staging.Close()
	for name, object := range files {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := create(staging, name, object); err != nil {
			return err
		}
	}
	return nil
}

// keepChanges drops the files that a folder has already, and adds the records if they change.
func (w *Writer) keepChanges(folder string, next *record, files map[string]Object) error {
	old, err := readRecord(w.root, folder)
	if err != nil {
		return err
	}
	target, err := w.root.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer target.Close()
	buffer := make([]byte, 64<<10)
	for _, name := range next.names() {
		info, err := target.Lstat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case !info.Mode().IsRegular():
			return inTheWay(w.shown(folder, name))
		case info.Size() == int64(len(files[name].Text)) && startsWith(target, name, files[name].Text, buffer):
			delete(files, name)
		case !old.lists(name):
			return inTheWay(w.shown(folder, name))
		}
	}
	if old != nil && next.cluster == "" {
		next.cluster = old.cluster // one cluster of a fleet, rendered alone, stays in the fleet
	}
	if old != nil && old.cluster == next.cluster && maps.Equal(old.files, next.files) {
		return nil
	}
	files[recordName] = Object{Text: next.String()}
	files[interimName] = Object{Text: next.union(old).String()}
	return nil
}

// startsWith compares a file with text, a buffer at a time. A file that cannot be read differs.
func startsWith(folder *os.Root, name, text string, buffer []byte) bool {
	file, err := folder.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	for text != "" {
		n, err := io.ReadFull(file, buffer[:min(len(buffer), len(text))])
		if err != nil || string(buffer[:n]) != text[:n] {
			return false
		}
		text = text[n:]
	}
	return true
}

func create(folder *os.Root, name string, object Object) error {
	mode := fs.FileMode(0o666)
	if object.Privacy != report.Public {
		mode = 0o600
	}
	// O_NONBLOCK means nothing to a file, but saves the system calls with which Go would set and clear it.
	file, err := folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(object.Text)
	return errors.Join(err, file.Close())
}
