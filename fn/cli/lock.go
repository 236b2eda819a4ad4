package cli

import (
	"os"
	"path/filepath"

	"github.com/release-fn/release-fn/fn/internal/filelock"
)

// lock waits until no other run is editing a file. A write replaces the file, so
// the lock is on a hidden file beside it, which unlock removes.
func lock(name string) (unlock func(), err error) {
	name, err = filepath.EvalSymlinks(name)
	if err != nil {
		return nil, err
	}
	return filelock.Hold(filepath.Join(filepath.Dir(name), "."+filepath.Base(name)+".lock"))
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
