package deploy

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/argocd"
	"github.com/release-fn/release-fn/fn/internal/git"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// given is what the caller named in one working copy, by paths from its root.
type given struct {
	paths []string
	files map[string]manifest.File
}

// checkPaths refuses manifests from a checkout of the repository that are not those of the commit.
func (d *deployment) checkPaths(ctx context.Context) error {
	copies := map[string]*given{}
	locate := func(name string) (*given, string) {
		name = realPath(".", name)
		root := string(git.WorkingCopyOf(name))
		if copies[root] == nil {
			copies[root] = &given{files: map[string]manifest.File{}}
		}
		inside, _ := filepath.Rel(root, name) // it fails only outside every working copy
		return copies[root], filepath.ToSlash(inside)
	}
	for _, name := range d.Paths {
		g, inside := locate(name)
		g.paths = append(g.paths, inside)
	}
	for _, file := range d.Files {
		g, inside := locate(file.Name)
		g.files[inside] = file
	}
	delete(copies, "")
	for _, root := range tree.Keys(copies) {
		if err := d.checkWorkingCopy(ctx, git.WorkingCopy(root), copies[root]); err != nil {
			return err
		}
	}
	return nil
}

func (d *deployment) checkWorkingCopy(ctx context.Context, root git.WorkingCopy, g *given) error {
	ours, err := d.isOfRepository(root)
	if err != nil || !ours {
		return err
	}
	head, err := root.Head()
	if err != nil {
		return err
	}
	const remedy = "or give no PATH to have the manifests read from the commit"
	if head != d.to.Commit {
		return fmt.Errorf("the manifests are in %s, a checkout at commit %s, but the commit to deploy is %s; check that one out, pass --ref %s, %s",
			root, head, d.to.Commit, head, remedy)
	}
	snapshot, err := d.Repositories.Checkout(ctx, d.to.Repository, d.to.Commit)
	if err != nil {
		return fmt.Errorf("%s: %w", d.to.Repository, err)
	}
	entries, err := snapshot.List("")
	if err != nil {
		return err
	}
	changed, err := d.firstChange(root, g, snapshot, entries)
	if changed != "" {
		return fmt.Errorf("%s in the checkout %s, so the gates would not judge commit %s; undo that, %s", changed, root, d.to.Commit, remedy)
	}
	if err != nil || !d.FilesMustCover || len(g.files) < len(d.Files) {
		return err
	}
	unread, err := d.firstUnread(g, snapshot, entries)
	if unread != "" {
		return fmt.Errorf("%s is deployed, but is not among the manifests that the gates would judge; give it too, %s", unread, remedy)
	}
	return err
}

// firstUnread names a plain manifest that is shipped and was not given, or returns "". A given file
// that is not committed may be the rendering of them all.
func (d *deployment) firstUnread(g *given, snapshot *git.Snapshot, entries []git.Entry) (string, error) {
	committed := 0
	for _, entry := range entries {
		if _, wasRead := g.files[entry.Name]; wasRead {
			committed++
		}
	}
	shipped := slices.DeleteFunc(slices.Clone(entries), func(entry git.Entry) bool { return !d.ships(entry.Name) })
	if committed < len(g.files) || slices.ContainsFunc(shipped, func(entry git.Entry) bool { return needsTool(entry) != "" }) {
		return "", nil
	}
	for _, entry := range shipped {
		_, wasRead := g.files[entry.Name]
		if wasRead || !manifest.HasExtension(entry.Name) {
			continue
		}
		file, err := snapshot.Read(entry.Name)
		if err != nil {
			return "", err
		}
		isSupport := slices.ContainsFunc(d.Support, func(other manifest.File) bool { return sameText(file, other) })
		if !isSupport && mayHoldObjects(file) {
			return entry.Name, nil
		}
	}
	return "", nil
}

func (d *deployment) ships(name string) bool {
	return slices.ContainsFunc(d.change.To, func(pin argocd.Pin) bool { return !pin.RefOnly && within(pin.Path, name) })
}

// sameText allows for the line ends that Git gives a checkout on Windows.
func sameText(a, b manifest.File) bool {
	return strings.ReplaceAll(a.Text, "\r\n", "\n") == strings.ReplaceAll(b.Text, "\r\n", "\n")
}

// isOfRepository reports whether a working copy is the repository, or has it as a remote.
func (d *deployment) isOfRepository(root git.WorkingCopy) (bool, error) {
	remotes, err := root.Remotes()
	if d.to.Repository.Folder() == "" {
		return slices.ContainsFunc(remotes, d.to.Repository.Same), err
	}
	folder := realPath(filepath.Dir(d.Release.Object.Position().File), d.to.Repository.Folder())
	isFolder := func(remote git.Address) bool {
		return remote.Folder() != "" && realPath(string(root), remote.Folder()) == folder
	}
	return folder == string(root) || slices.ContainsFunc(remotes, isFolder), err
}

// firstChange names a manifest that is not as the commit has it, or returns "". A
// new file outside the folders that are shipped is no change: rendered output is one.
func (d *deployment) firstChange(root git.WorkingCopy, g *given, snapshot *git.Snapshot, entries []git.Entry) (string, error) {
	committed := map[string]bool{}
	for _, entry := range entries {
		committed[entry.Name] = true
		file, wasRead := g.files[entry.Name]
		if wasRead && entry.IsFile {
			original, err := snapshot.Read(entry.Name)
			if err != nil {
				return "", err
			}
			if !sameText(file, original) {
				return entry.Name + " has uncommitted changes", nil
			}
		}
		if !wasRead && manifest.HasExtension(entry.Name) && slices.ContainsFunc(g.paths, func(folder string) bool { return within(folder, entry.Name) }) {
			_, err := os.Lstat(filepath.Join(string(root), entry.Name))
			if errors.Is(err, fs.ErrNotExist) {
				return entry.Name + " is missing", nil
			}
		}
	}
	for _, name := range tree.Keys(g.files) {
		if d.ships(name) && !committed[name] && !slices.Contains(g.paths, name) {
			return name + " is not committed", nil
		}
	}
	return "", nil
}

func within(folder, name string) bool {
	return strings.HasPrefix("/"+name, strings.TrimSuffix(path.Clean("/"+folder), "/")+"/")
}

// realPath returns the absolute path, with no links, of a name that is relative to a folder.
func realPath(folder, name string) string {
	if !filepath.IsAbs(name) {
		name, _ = filepath.Abs(filepath.Join(folder, name)) // it fails only with no working folder
	}
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil {
		return name
	}
	return resolved
}
