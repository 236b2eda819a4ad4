// Package gittest makes Git repositories for tests, with no git program.
package gittest

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/stretchr/testify/require"
)

// Write stores files, given by their paths in a folder.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
}

// Commit writes files and commits the whole folder, which it makes a repository if need be. It returns the hash.
func Commit(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	Write(t, dir, files)
	repository, err := git.PlainOpen(dir)
	if err != nil {
		repository, err = git.PlainInit(dir, false)
	}
	require.NoError(t, err)
	worktree, err := repository.Worktree()
	require.NoError(t, err)
	require.NoError(t, worktree.AddWithOptions(&git.AddOptions{All: true}))
	hash, err := worktree.Commit("Change", &git.CommitOptions{Author: &object.Signature{Name: "test", When: time.Unix(0, 0)}})
	require.NoError(t, err)
	return hash.String()
}
