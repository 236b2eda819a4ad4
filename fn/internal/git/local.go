package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/release-fn/release-fn/schema"
)

// Local is the folder of a repository, bare or not. Nothing outside it is read.
type Local string

// Pin implements Repository.
func (l Local) Pin(ctx context.Context, name string) (string, error) {
	if IsCommit(name) {
		return commitOf(l.Checkout(ctx, schema.GitRef{Commit: name}))
	}
	return commitOf(l.Checkout(ctx, schema.GitRef{Name: name}))
}

func commitOf(snapshot *Snapshot, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return snapshot.Commit, nil
}

// Checkout implements Repository.
func (l Local) Checkout(_ context.Context, ref schema.GitRef) (*Snapshot, error) {
	dir := string(l)
	if info, err := os.Lstat(filepath.Join(dir, ".git")); err == nil && info.IsDir() {
		dir = filepath.Join(dir, ".git")
	} else if err == nil {
		return nil, errors.New("its .git is a link or a file, which leads to a repository elsewhere")
	}
	store := filesystem.NewStorage(osfs.New(dir, osfs.WithBoundOS()), cache.NewObjectLRUDefault())
	if _, err := store.Reference(plumbing.HEAD); err != nil {
		return nil, errors.New("the folder is not a Git repository")
	}
	if ref.Commit != "" {
		return newSnapshot(store, plumbing.NewHash(ref.Commit))
	}
	all, err := refsIn(store)
	if err != nil {
		return nil, err
	}
	names, err := all.choose(ref)
	if err != nil {
		return nil, err
	}
	return newSnapshot(store, all.hashes(names)...)
}

func refsIn(store storer.ReferenceStorer) (refs, error) {
	iterator, err := store.IterReferences()
	if err != nil {
		return nil, err
	}
	all := refs{}
	return all, iterator.ForEach(func(ref *plumbing.Reference) error {
		resolved := ref
		if ref.Type() == plumbing.SymbolicReference {
			resolved, _ = storer.ResolveReference(store, ref.Name()) // nil for a branch with no commit yet
		}
		if resolved != nil {
			all[ref.Name().String()] = resolved.Hash()
		}
		return nil
	})
}
