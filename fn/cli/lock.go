package cli

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// lock waits until no other run is editing a file. A write replaces the file, so
// the lock is on a hidden file beside it, which unlock removes.
func lock(name string) (unlock func(), err error) {
	name, err = filepath.EvalSymlinks(name)
	if err != nil {
		return nil, err
	}
	name = filepath.Join(filepath.Dir(name), "."+filepath.Base(name)+".lock")
	for {
		held, err := lockedfile.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		if isSameFile(held, name) {
			return func() { release(held, name) }, nil
		}
		// The run before this one removed the file that this one waited for.
		if err := held.Close(); err != nil {
			return nil, err
		}
	}
}

// release ignores errors, since a lock file that stays behind does no harm.
func release(held *lockedfile.File, name string) {
	err := os.Remove(name)
	_ = held.Close()
	if err != nil {
		_ = os.Remove(name) // Windows removes only a file that nobody has open
	}
}

// isSameFile reports whether a stream is the named file.
func isSameFile(stream any, name string) bool {
	file, isFile := stream.(interface{ Stat() (os.FileInfo, error) })
	if !isFile {
		return false
	}
	opened, err := file.Stat()
	named, nameErr := os.Stat(name)
	return err == nil && nameErr == nil && os.SameFile(opened, named)
}
