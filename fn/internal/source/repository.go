package source

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/git"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Commits returns a result for each commit that a source was read from.
func (s *Shared) Commits() report.Results {
	s.mu.Lock()
	defer s.mu.Unlock()
	sorted := slices.SortedFunc(slices.Values(s.commits), func(a, b report.Result) int { return strings.Compare(a.Message, b.Message) })
	return report.Results(sorted).Distinct()
}

func (s *Shared) noteCommit(repository krm.Object, ref schema.GitRef, commit string) {
	name := cmp.Or(ref.Commit, ref.Name, ref.Tag, ref.Semver, ref.Branch, "HEAD")
	result := repository.Result(report.Info, fmt.Sprintf("%s: read %s at commit %s", repository.Ref, name, commit))
	result.Tags = tree.Map{"commit": commit}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.commits = append(s.commits, result)
}

func (s Scope) readGit(ctx context.Context, from schema.Source) (manifest.File, error) {
	o, err := s.Catalog.Find("GitRepository", s.Namespace, from.Name)
	if err != nil {
		return manifest.File{}, err
	}
	var file manifest.File
	snapshot, err := s.checkout(ctx, o, from.Ref)
	if err == nil {
		file, err = snapshot.Read(from.Path)
	}
	if err != nil {
		return file, fmt.Errorf("%s: %w", o.Ref, err)
	}
	file.Name = "GitRepository/" + from.Name + "/" + from.Path
	return file, nil
}

// checkout fetches a GitRepository at a ref, or with none at its own.
func (s Scope) checkout(ctx context.Context, o krm.Object, ref schema.GitRef) (snapshot *git.Snapshot, err error) {
	if ref == (schema.GitRef{}) {
		ref, err = defaultRef(o)
		if err != nil {
			return nil, fmt.Errorf("spec.ref: %w", err)
		}
	}
	address, err := git.ParseAddress(tree.At[string](o.Value, "spec", "url"))
	if err != nil {
		return nil, fmt.Errorf("spec.url: %w", err)
	}
	at, err := s.locate(address, o)
	if err == nil {
		snapshot, err = s.Git.checkout(ctx, at, ref)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	s.noteCommit(o, ref, snapshot.Commit)
	return snapshot, nil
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

// Pin returns the commit that a ref of a repository stands for now.
func (s Scope) Pin(ctx context.Context, address git.Address, ref string) (string, error) {
	at, err := s.locateDeclared(address)
	if err != nil {
		return "", err
	}
	repository, err := s.Git.open(at)
	if err != nil {
		return "", err
	}
	return repository.Pin(ctx, ref)
}

// Checkout returns the files of a repository at a commit.
func (s Scope) Checkout(ctx context.Context, address git.Address, commit string) (*git.Snapshot, error) {
	at, err := s.locateDeclared(address)
	if err != nil {
		return nil, err
	}
	return s.Git.checkout(ctx, at, schema.GitRef{Commit: commit})
}

// locateDeclared takes the credentials of the first GitRepository with the same address, if there is one.
func (s Scope) locateDeclared(address git.Address) (location, error) {
	declared, err := s.Catalog.OfKind("GitRepository")
	if err != nil {
		return location{}, err
	}
	for _, o := range declared {
		other, err := git.ParseAddress(tree.At[string](o.Value, "spec", "url"))
		if err == nil && other.String() == address.String() {
			return s.locate(address, o)
		}
	}
	return s.locate(address, krm.Object{})
}

func (s Scope) locate(address git.Address, repository krm.Object) (location, error) {
	if err := checkHonoured(repository); err != nil {
		return location{}, err
	}
	folder := address.Folder()
	if folder == "" {
		credentials, err := s.credentials(repository)
		if s.Git.Web == nil {
			err = nil // that the network is not allowed is what to say first
		}
		return location{address: address, credentials: credentials}, err
	}
	if dir, err := filepath.Abs(s.Dir); err == nil && filepath.IsAbs(folder) {
		folder, _ = filepath.Rel(dir, folder) // "" if it is on another drive, which confine refuses
	}
	root, inside, err := confine(s.Dir, folder, true)
	return location{folder: filepath.Join(root, inside)}, err
}

// checkHonoured refuses the fields of Flux's GitRepository that ask for what we do not do.
func checkHonoured(repository krm.Object) error {
	spec := tree.At[tree.Map](repository.Value, "spec")
	for _, field := range []struct{ name, undone string }{
		{"verify", "no signature would be checked"},
		{"provider", "its login would not be used"},
		{"proxySecretRef", "the proxy would be passed by"},
	} {
		v := spec[field.name]
		if v != nil && v != "generic" && v != "" {
			return fmt.Errorf("spec.%s is not supported, so %s; to read it all the same, give a GitRepository without that field", field.name, field.undone)
		}
	}
	return nil
}
