package git

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/release-fn/release-fn/schema"
)

// Entry is a file, link or submodule of a commit.
type Entry struct {
	// Name is the path from the root of the repository.
	Name   string
	IsFile bool
}

// List returns all that is under a folder, in order.
func (s *Snapshot) List(name string) (entries []Entry, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	dir, folder := strings.TrimPrefix(path.Clean("/"+name), "/"), s.root
	if dir != "" {
		folder, err = s.root.Tree(dir)
		if err != nil {
			return nil, fmt.Errorf("there is no folder %q at commit %s%s", name, s.Commit, schema.Suggest(dir, s.beside(dir)))
		}
	}
	walker := object.NewTreeWalker(folder, true, nil)
	defer walker.Close()
	for {
		inner, entry, err := walker.Next()
		switch {
		case errors.Is(err, io.EOF):
			return entries, nil
		case err != nil:
			return nil, err
		case entry.Mode != filemode.Dir:
			entries = append(entries, Entry{path.Join(dir, inner), entry.Mode.IsFile() && entry.Mode != filemode.Symlink})
		}
	}
}
