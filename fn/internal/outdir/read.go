// Package outdir keeps the folder that `render -o` writes, with a file for each object.
//
// A cluster's folder is the output folder itself, or in a fleet a folder inside
// it. Its record lists the files that we wrote there; any other file is foreign,
// and is never replaced or removed. A run first stages the files that differ in
// a hidden folder, and then commits them by renames.
package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// Stored is a file in a cluster's folder.
type Stored struct {
	manifest.File
	Privacy    report.Privacy // as the record has it
	Unrecorded bool
}

// Read returns the files that earlier runs wrote for a cluster ("" for a run with
// no fleet), by its record. Where there is no record, it returns every .yaml, .yml
// and .json file there. A missing folder holds nothing.
func Read(dir, cluster string) ([]Stored, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, unlessMissing(err)
	}
	defer root.Close()
	folder, err := root.OpenRoot(folderName(cluster))
	if err != nil {
		return nil, unlessMissing(err)
	}
	defer folder.Close()
	listed, err := readRecord(root, folderName(cluster))
	unrecorded := err == nil && listed == nil
	if unrecorded {
		listed, err = listManifests(folder)
	}
	if err != nil {
		return nil, err
	}
	var files []Stored
	for _, name := range listed.names() {
		file, err := readFile(folder, name, filepath.Join(dir, folderName(cluster), name))
		if err == nil {
			files = append(files, Stored{file, listed.files[name], unrecorded})
		}
		if unlessMissing(err) != nil {
			return nil, fmt.Errorf("reading %s: %w", dir, err)
		}
	}
	return files, nil
}

func readFile(folder *os.Root, name, shown string) (manifest.File, error) {
	file, err := folder.Open(name)
	if err != nil {
		return manifest.File{}, err
	}
	defer file.Close()
	return manifest.Read(shown, file)
}

// listManifests stands in for the record of a folder that something else wrote.
func listManifests(folder *os.Root) (*record, error) {
	listed := &record{files: map[string]report.Privacy{}}
	return listed, fs.WalkDir(folder.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		isKustomization := strings.TrimSuffix(entry.Name(), path.Ext(name)) == "kustomization"
		if !hidden && !isKustomization && !entry.IsDir() && manifest.HasExtension(name) {
			listed.files[name] = report.Public
		}
		return nil
	})
}

// Clusters returns the clusters that earlier fleet runs wrote into dir, in order.
func Clusters(dir string) ([]string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, unlessMissing(err)
	}
	defer root.Close()
	return clustersIn(root)
}

func clustersIn(root *os.Root) ([]string, error) {
	entries, err := fs.ReadDir(root.FS(), ".")
	if err != nil {
		return nil, err
	}
	var clusters []string
	for _, entry := range entries {
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		listed, err := readRecord(root, entry.Name())
		if err != nil && !errors.Is(err, fs.ErrPermission) { // such as lost+found
			return nil, err
		}
		// A copy of a cluster's folder under another name is not ours.
		if listed != nil && folderName(listed.cluster) == entry.Name() {
			clusters = append(clusters, listed.cluster)
		}
	}
	slices.Sort(clusters)
	return clusters, nil
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
