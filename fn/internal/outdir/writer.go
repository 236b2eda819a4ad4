package outdir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/filelock"
	"github.com/release-fn/release-fn/fn/internal/report"
)

const (
	lockName    = ".release-fn-lock"
	stagingName = ".release-fn-staging"
)

// Writer is one run's hold on an output folder. Other runs wait until it is closed.
type Writer struct {
	root    *os.Root
	unlock  func()
	created []string // the folders that Open made, innermost first

	mu     sync.Mutex
	staged map[string]bool // for each cluster, whether its folder is new
	inputs map[string]bool // the files that the run reads, by their paths in root
}

// Open makes dir if it is missing, and waits until no other run is writing there.
func Open(ctx context.Context, dir string) (*Writer, error) {
	w := &Writer{unlock: func() {}, staged: map[string]bool{}, inputs: map[string]bool{}}
	if err := w.open(ctx, filepath.Clean(dir)); err != nil {
		return nil, errors.Join(fmt.Errorf("writing to %s: %w", dir, err), w.Close())
	}
	return w, nil
}

func (w *Writer) open(ctx context.Context, dir string) error {
	unlock, err := w.lock(ctx, dir)
	if errors.Is(err, fs.ErrNotExist) && isMissing(dir) {
		unlock, err = w.lock(ctx, dir) // the run before this one made the folder, failed, and removed it
	}
	if err != nil {
		return err
	}
	w.unlock = unlock
	w.root, err = os.OpenRoot(dir)
	if err != nil {
		return err
	}
	if err := w.root.RemoveAll(stagingName); err != nil { // left by a run that was killed
		return err
	}
	return w.root.Mkdir(stagingName, 0o700)
}

func (w *Writer) lock(ctx context.Context, dir string) (unlock func(), err error) {
	for name := dir; isMissing(name) && name != filepath.Dir(name); name = filepath.Dir(name) {
		w.created = append(w.created, name)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	name := filepath.Join(dir, lockName)
	info, err := os.Lstat(name)
	if err == nil && !info.Mode().IsRegular() {
		return nil, inTheWay(name)
	}
	return report.UntilDone(ctx, func() (func(), error) { return filelock.Hold(name) })
}

// Close drops whatever was not committed, and lets the next run in.
func (w *Writer) Close() (err error) {
	if w.root != nil {
		err = errors.Join(w.root.RemoveAll(stagingName), w.root.Close())
	}
	w.unlock()
	for _, name := range w.created {
		_ = os.Remove(name) // it stays if something else has put a file there
	}
	return err
}

// Protect makes Commit fail if a file that the run reads is also one of its
// outputs. The path is relative to the output folder.
func (w *Writer) Protect(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.inputs[path] = true
}

// shown returns what messages call a path in the output folder.
func (w *Writer) shown(path ...string) string {
	return filepath.Join(w.root.Name(), filepath.Join(path...))
}

// stagingFolder is where the files for a cluster's folder wait.
func stagingFolder(folder string) string { return filepath.Join(stagingName, folder+".new") }

func isMissing(name string) bool {
	_, err := os.Lstat(name)
	return errors.Is(err, fs.ErrNotExist)
}

func inTheWay(name string) error {
	return fmt.Errorf("%s is in the way, and release-fn did not write it; move it, or name another folder", name)
}
