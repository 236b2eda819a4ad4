// Package git resolves refs and reads files of Git repositories, over HTTP or
// ssh or in a folder. It runs no git program, and keeps what it fetches in memory.
package git

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/schema"
)

// Repository is a local or a remote one.
type Repository interface {
	// Pin returns the commit that a full or short ref name, or a full hash, stands for now.
	Pin(ctx context.Context, name string) (string, error)
	// Checkout returns the files at a ref that CheckRef has passed.
	Checkout(ctx context.Context, ref schema.GitRef) (*Snapshot, error)
}

// IsCommit reports whether text is a full commit hash.
func IsCommit(text string) bool { return plumbing.IsHash(text) }

// Snapshot is the files of one commit. It is safe for concurrent use.
type Snapshot struct {
	Commit string

	mu   sync.Mutex // go-git's trees and stores fill caches as they are read
	root *object.Tree
}

// newSnapshot takes the latest of the commits that some commits or tags lead to.
func newSnapshot(objects storer.EncodedObjectStorer, hashes ...plumbing.Hash) (*Snapshot, error) {
	var latest *object.Commit
	for _, hash := range hashes {
		commit, err := peel(objects, hash)
		if err != nil {
			return nil, err
		}
		if latest == nil || commit.Committer.When.After(latest.Committer.When) {
			latest = commit
		}
	}
	root, err := latest.Tree()
	return &Snapshot{Commit: latest.Hash.String(), root: root}, err
}

func peel(objects storer.EncodedObjectStorer, hash plumbing.Hash) (*object.Commit, error) {
	o, err := object.GetObject(objects, hash)
	switch o := o.(type) {
	case *object.Commit:
		return o, nil
	case *object.Tag:
		return peel(objects, o.Target)
	}
	if err == nil || errors.Is(err, plumbing.ErrObjectNotFound) {
		err = fmt.Errorf("there is no commit %s", hash)
	}
	return nil, err
}

// Read returns the text of a file.
func (s *Snapshot) Read(name string) (manifest.File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	clean := strings.TrimPrefix(path.Clean(name), "/")
	entry, err := s.root.FindEntry(clean)
	switch {
	case err != nil:
		return manifest.File{}, fmt.Errorf("there is no file %q at commit %s%s", name, s.Commit, schema.Suggest(clean, s.beside(clean)))
	case !entry.Mode.IsFile() || entry.Mode == filemode.Symlink:
		return manifest.File{}, fmt.Errorf("%q is a folder, link or submodule at commit %s, not a file", name, s.Commit)
	}
	file, err := s.root.TreeEntryFile(entry)
	if err != nil {
		return manifest.File{}, err
	}
	reader, err := file.Reader()
	if err != nil {
		return manifest.File{}, err
	}
	defer reader.Close()
	return manifest.Read(name, reader)
}

// beside lists the folder that a file would be in.
func (s *Snapshot) beside(name string) (names []string) {
	dir, folder := path.Dir(name), s.root
	if dir != "." {
		folder, _ = s.root.Tree(dir)
		if folder == nil {
			return nil
		}
	}
	for _, entry := range folder.Entries {
		names = append(names, path.Join(dir, entry.Name))
	}
	return names
}
