package source

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/git"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// checkouts fetches each repository at each ref once.
type checkouts struct {
	mu      sync.Mutex
	fetches map[checkoutKey]func() (*git.Snapshot, error)
	commits report.Results
}

type checkoutKey struct {
	repository report.Ref
	ref        schema.GitRef
}

// Commits returns a result for each commit that a source was read from.
func (r *Reader) Commits() report.Results {
	r.checkouts.mu.Lock()
	defer r.checkouts.mu.Unlock()
	return slices.SortedFunc(slices.Values(r.checkouts.commits), func(a, b report.Result) int { return strings.Compare(a.Message, b.Message) })
}

func (r *Reader) readGit(ctx context.Context, s schema.Source) (manifest.File, error) {
	o, err := r.Catalog.Find("GitRepository", r.Namespace, s.Name)
	if err != nil {
		return manifest.File{}, err
	}
	c, key := &r.checkouts, checkoutKey{o.Ref, s.Ref}
	if s.Ref == (schema.GitRef{}) {
		if key.ref, err = defaultRef(o); err != nil {
			return manifest.File{}, fmt.Errorf("%s: spec.ref: %w", o.Ref, err)
		}
	}
	c.mu.Lock()
	if c.fetches == nil {
		c.fetches = map[checkoutKey]func() (*git.Snapshot, error){}
	}
	fetch := c.fetches[key]
	if fetch == nil {
		fetch = sync.OnceValues(func() (*git.Snapshot, error) { return r.checkout(ctx, o, key.ref) })
		c.fetches[key] = fetch
	}
	c.mu.Unlock()

	var file manifest.File
	snapshot, err := fetch()
	if err == nil {
		file, err = snapshot.Read(s.Path)
	}
	if err != nil {
		return file, fmt.Errorf("%s: %w", o.Ref, err)
	}
	file.Name = "GitRepository/" + s.Name + "/" + s.Path
	return file, nil
}

func defaultRef(o krm.Object) (ref schema.GitRef, err error) {
	if given := tree.Get(o.Value, "spec", "ref"); given != nil {
		if problems := schema.Decode(given, &ref); problems != nil {
			return ref, fmt.Errorf("%s: %s", strings.Join(problems[0].Path, "."), problems[0].Message)
		}
	}
	if ref == (schema.GitRef{}) && strings.HasPrefix(o.Ref.APIVersion, "source.toolkit.fluxcd.io/") {
		ref.Branch = "master"
	}
	return ref, git.CheckRef(ref)
}

func (r *Reader) checkout(ctx context.Context, o krm.Object, ref schema.GitRef) (*git.Snapshot, error) {
	address, err := git.ParseAddress(tree.At[string](o.Value, "spec", "url"))
	if err != nil {
		return nil, fmt.Errorf("spec.url: %w", err)
	}
	var snapshot *git.Snapshot
	repository, err := r.open(address, o)
	if err == nil {
		snapshot, err = repository.Checkout(ctx, ref)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	name := cmp.Or(ref.Commit, ref.Tag, ref.Semver, ref.Branch, ref.Name, "HEAD")
	result := o.Result(report.Info, fmt.Sprintf("%s: read %s at commit %s", o.Ref, name, snapshot.Commit))
	result.Tags = tree.Map{"commit": snapshot.Commit}
	r.checkouts.mu.Lock()
	defer r.checkouts.mu.Unlock()
	r.checkouts.commits = append(r.checkouts.commits, result)
	return snapshot, nil
}

// Pin returns the commit that a ref of a repository stands for now. It takes the
// credentials of a GitRepository with the same address, if there is one.
func (r *Reader) Pin(ctx context.Context, address git.Address, ref string) (string, error) {
	if git.IsCommit(ref) {
		return strings.ToLower(ref), nil
	}
	declared, err := r.Catalog.OfKind("GitRepository")
	if err != nil {
		return "", err
	}
	var owner krm.Object
	for _, o := range slices.Backward(declared) {
		if other, err := git.ParseAddress(tree.At[string](o.Value, "spec", "url")); err == nil && other.String() == address.String() {
			owner = o
		}
	}
	repository, err := r.open(address, owner)
	if err != nil {
		return "", err
	}
	return repository.Pin(ctx, ref)
}

func (r *Reader) open(address git.Address, owner krm.Object) (git.Repository, error) {
	folder := address.Folder()
	if folder == "" {
		credentials, err := r.credentials(owner)
		if err != nil && r.Web != nil {
			return nil, err
		}
		return git.Remote(address, credentials, r.Web)
	}
	if dir, err := filepath.Abs(r.Dir); err == nil && filepath.IsAbs(folder) {
		folder, _ = filepath.Rel(dir, folder) // "" if it is on another drive, which confine refuses
	}
	root, inside, err := confine(r.Dir, folder, true)
	return git.Local(filepath.Join(root, inside)), err
}
