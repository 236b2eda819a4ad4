package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/manifest"
)

// realPath returns a name that is the same by whichever links a file is reached.
func realPath(name string) string {
	if name == "-" {
		return name
	}
	if abs, err := filepath.Abs(name); err == nil {
		name = abs
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// expand lists the YAML and JSON files under a folder, in order, but for those
// whose names or folders start with a dot. Any other path stands for itself.
// With an error, it still lists all that it could.
func expand(path string) ([]string, error) {
	if path == "-" || !isFolder(path) {
		return []string{path}, nil
	}
	names, err := manifestsIn(path, map[string]bool{})
	if err == nil && len(names) == 0 {
		err = fmt.Errorf("%s has no .yaml, .yml or .json files", path)
	}
	return names, err
}

// manifestsIn follows links, and enters no folder twice.
func manifestsIn(folder string, entered map[string]bool) (names []string, err error) {
	resolved := realPath(folder)
	if entered[resolved] {
		return nil, nil
	}
	entered[resolved] = true
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case !entry.Type().IsRegular() && isFolder(name):
			inner, innerErr := manifestsIn(name, entered)
			names, err = append(names, inner...), errors.Join(err, innerErr)
		case manifest.HasExtension(name):
			names = append(names, name)
		case !entry.Type().IsRegular() && filepath.Ext(name) == "":
			_, linkErr := os.Stat(name) // a dangling link may have been a folder of manifests
			err = errors.Join(err, linkErr)
		}
	}
	return names, err
}
