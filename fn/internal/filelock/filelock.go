// Package filelock makes runs take turns, by a lock file that is there only while it is held.
package filelock

import (
	"os"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Hold waits until no other run holds the named lock file. Unlock removes the file.
func Hold(name string) (unlock func(), err error) {
	for {
		held, err := lockedfile.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		opened, err := held.Stat()
		named, nameErr := os.Stat(name)
		if err == nil && nameErr == nil && os.SameFile(opened, named) {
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
