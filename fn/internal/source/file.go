package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/manifest"
)

// confine resolves a name under a folder, and refuses any way out of the folder
// or into a dot-folder, where repositories and tools keep their credentials.
// It returns the real folder, and the real path within it.
func confine(dir, name string, isDir bool) (root, inside string, err error) {
	root, err = filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return "", "", err
	}
	if filepath.Dir(root) == root {
		return "", "", fmt.Errorf("%q cannot be read: the Release's folder is the root of the file system", name)
	}
	if !filepath.IsLocal(name) {
		return "", "", fmt.Errorf("%q is outside the Release's folder; give a relative path that does not go up", name)
	}
	resolved, err := filepath.EvalSymlinks(filepath.Join(root, name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", "", fmt.Errorf("there is no %q in the Release's folder (%s)", name, dir)
	} else if err != nil {
		return "", "", err
	}
	inside, err = filepath.Rel(root, resolved)
	if err != nil || !filepath.IsLocal(inside) {
		return "", "", fmt.Errorf("%q is a link that leads outside the Release's folder", name)
	}
	folders := inside
	if !isDir {
		folders = filepath.Dir(inside)
	}
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(folders), "/"), func(f string) bool { return f != "." && f[0] == '.' }) {
		return "", "", fmt.Errorf("%q is in a dot-folder, which sources may not read", name)
	}
	return root, inside, nil
}

func readFile(dir, name string) (manifest.File, error) {
	root, inside, err := confine(dir, name, false)
	if err != nil {
		return manifest.File{}, err
	}
	if info, err := os.Stat(filepath.Join(root, inside)); err == nil && !info.Mode().IsRegular() {
		return manifest.File{}, fmt.Errorf("%q is not a regular file", name)
	}
	file, err := os.OpenInRoot(root, inside)
	if err != nil {
		return manifest.File{}, err
	}
	defer file.Close()
	return manifest.Read(name, file)
}
