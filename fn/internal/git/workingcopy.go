package git

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// WorkingCopy is the root folder of a checkout, a linked worktree or a submodule.
type WorkingCopy string

// WorkingCopyOf returns the innermost working copy that holds an absolute path, or "".
func WorkingCopyOf(name string) WorkingCopy {
	for {
		_, err := os.Stat(filepath.Join(name, ".git"))
		if err == nil {
			return WorkingCopy(name)
		}
		if filepath.Dir(name) == name {
			return ""
		}
		name = filepath.Dir(name)
	}
}

// folders returns the folder of its HEAD, and the one that it shares with other worktrees.
func (w WorkingCopy) folders() (own, common string) {
	own = follow(filepath.Join(string(w), ".git"), "gitdir:", filepath.Join(string(w), ".git"))
	return own, follow(filepath.Join(own, "commondir"), "", own)
}

// follow returns the path that a file holds after a prefix, or the fallback if it is no file.
func follow(file, prefix, fallback string) string {
	text, err := os.ReadFile(file)
	if err != nil {
		return fallback
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(text), prefix))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(file), target)
}

// Remotes returns the addresses of its remotes.
func (w WorkingCopy) Remotes() (addresses []Address, err error) {
	_, common := w.folders()
	text, err := os.ReadFile(filepath.Join(common, "config"))
	if err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	settings := config.New()
	if config.NewDecoder(bytes.NewReader(text)).Decode(settings) != nil {
		return nil, fmt.Errorf("the Git config of %s cannot be parsed", w) // the parser's error may quote a password
	}
	for _, remote := range settings.Section("remote").Subsections {
		for _, url := range remote.OptionAll("url") {
			address, err := ParseAddress(url)
			if err == nil {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses, nil
}

// Head returns the commit that is checked out.
func (w WorkingCopy) Head() (string, error) {
	own, common := w.folders()
	store := filesystem.NewStorage(dotgit.NewRepositoryFilesystem(osfs.New(own), osfs.New(common)), cache.NewObjectLRUDefault())
	head, err := storer.ResolveReference(store, plumbing.HEAD)
	if err != nil {
		return "", fmt.Errorf("reading HEAD of %s: %w", w, err)
	}
	return head.Hash().String(), nil
}
