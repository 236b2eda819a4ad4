package git

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/go-git/go-git/v5/plumbing"

	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

const (
	tagPrefix    = "refs/tags/"
	branchPrefix = "refs/heads/"
)

// CheckRef returns what is wrong with a ref, whatever the repository.
func CheckRef(ref schema.GitRef) error {
	given := slices.DeleteFunc([]string{ref.Tag, ref.Semver, ref.Name}, func(s string) bool { return s == "" })
	if len(given) > 1 {
		return errors.New("give only one of tag, semver and name")
	}
	if ref.Commit != "" && !plumbing.IsHash(ref.Commit) {
		return fmt.Errorf("the commit %q is not a full hash of 40 hex digits", ref.Commit)
	}
	if ref.Semver == "" {
		return nil
	}
	if _, err := semver.NewConstraint(ref.Semver); err != nil {
		return fmt.Errorf("%q is not a range of versions such as ^1.2 or >=1.0.0 <2.0.0", ref.Semver)
	}
	return nil
}

// refs are a repository's references by their full names, and HEAD. An annotated
// tag gives its tag object.
type refs map[string]plumbing.Hash

// choose returns the names that a ref other than a commit means. There are
// several only if tags tie for the highest version.
func (all refs) choose(ref schema.GitRef) ([]string, error) {
	switch {
	case ref.Semver != "":
		return all.highest(ref.Semver)
	case ref.Tag != "":
		return all.named("tag", ref.Tag, tagPrefix)
	case ref.Name != "":
		return all.named("ref", ref.Name, "", tagPrefix, branchPrefix)
	case ref.Branch != "": // it yields to the others, as in Flux
		return all.named("branch", ref.Branch, branchPrefix)
	}
	return all.named("ref", "HEAD", "")
}

func (all refs) named(noun, name string, prefixes ...string) (found []string, err error) {
	for _, prefix := range prefixes {
		if _, ok := all[prefix+name]; ok {
			found = append(found, prefix+name)
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("there is no %s %q%s", noun, name, schema.Suggest(name, all.under(prefixes)))
	case 1:
		return found, nil
	}
	return nil, fmt.Errorf("%q could be %s; give the full name", name, strings.Join(found, " or "))
}

// under returns what follows each of the prefixes in the names of the refs.
func (all refs) under(prefixes []string) (names []string) {
	sorted := tree.Keys(all)
	for _, prefix := range prefixes {
		for _, full := range sorted {
			if short, ok := strings.CutPrefix(full, prefix); ok {
				names = append(names, short)
			}
		}
	}
	return names
}

func (all refs) highest(versions string) (best []string, err error) {
	constraint, err := semver.NewConstraint(versions)
	if err != nil {
		return nil, err
	}
	var top *semver.Version
	for _, name := range tree.Keys(all) {
		tag, isTag := strings.CutPrefix(name, tagPrefix)
		v, err := semver.StrictNewVersion(strings.TrimPrefix(tag, "v"))
		switch {
		case !isTag || err != nil || !constraint.Check(v):
		case top == nil || v.GreaterThan(top):
			top, best = v, []string{name}
		case v.Equal(top):
			best = append(best, name)
		}
	}
	if best == nil {
		return nil, fmt.Errorf("no tag is in the range %q; a tag counts only with three parts, as in v1.2.0", versions)
	}
	return best, nil
}

func (all refs) hashes(names []string) []plumbing.Hash {
	hashes := make([]plumbing.Hash, len(names))
	for i, name := range names {
		hashes[i] = all[name]
	}
	plumbing.HashesSort(hashes)
	return slices.Compact(hashes)
}
