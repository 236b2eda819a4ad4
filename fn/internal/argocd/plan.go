package argocd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/git"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// application is what we read of a reply, which is an application or an error.
type application struct {
	Spec struct {
		Source         *source
		Sources        []source
		SourceHydrator any
	}
	Message string
}

type source struct {
	RepoURL, Path, TargetRevision, Chart string

	pointer string
}

// Revision is what to deploy. An empty Path leaves the application's own.
type Revision struct {
	Repository   git.Address
	Commit, Path string
}

// Change is an update of one source of an application.
type Change struct {
	// Summary says what changes, for people.
	Summary    string
	operations []any
}

// Plan reads the application, and returns the change that puts it at a revision.
func (a *Application) Plan(ctx context.Context, to Revision) (Change, error) {
	current, err := a.call(ctx, http.MethodGet, "", nil)
	if err != nil {
		return Change{}, err
	}
	s, err := current.sourceFor(to)
	if err != nil {
		return Change{}, err
	}
	c := Change{Summary: fmt.Sprintf("%s/targetRevision from %s to %s", s.pointer, cmp.Or(s.TargetRevision, "HEAD"), to.Commit)}
	operate := func(op, field, value string) {
		c.operations = append(c.operations, tree.Map{"op": op, "path": s.pointer + "/" + field, "value": value})
	}
	if len(current.Spec.Sources) > 0 {
		operate("test", "repoURL", s.RepoURL) // in case the list has changed since
	}
	if operate("add", "targetRevision", to.Commit); to.Path != "" {
		operate("add", "path", to.Path)
		c.Summary += ", with the path " + to.Path
	}
	return c, nil
}

func (a application) sourceFor(to Revision) (source, error) {
	if a.Spec.SourceHydrator != nil {
		return source{}, errors.New("it has a sourceHydrator, so Argo CD would ignore a change to its sources")
	}
	sources := a.Spec.Sources
	for i := range sources {
		sources[i].pointer = fmt.Sprint("/spec/sources/", i)
	}
	if len(sources) == 0 && a.Spec.Source != nil {
		a.Spec.Source.pointer = "/spec/source"
		sources = []source{*a.Spec.Source}
	}
	var others []string
	sources = slices.DeleteFunc(sources, func(s source) bool {
		address, err := git.ParseAddress(s.RepoURL)
		others = append(others, address.String())
		return err != nil || s.Chart != "" || !address.Same(to.Repository)
	})
	if len(sources) == 0 {
		return source{}, fmt.Errorf("none of its sources is the repository %s; it has [%s]", to.Repository, report.List(others))
	}
	if several := len(sources); several > 1 {
		sources = slices.DeleteFunc(sources, func(s source) bool { return to.Path == "" || path.Clean(s.Path) != path.Clean(to.Path) })
		if len(sources) != 1 {
			return source{}, fmt.Errorf("%d of its sources are the repository %s; set spec.source.contextDir to the path of the one meant", several, to.Repository)
		}
	}
	return sources[0], nil
}
