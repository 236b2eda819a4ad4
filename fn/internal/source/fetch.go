package source

import (
	"context"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/git"
	"github.com/release-fn/release-fn/fn/internal/web"
	"github.com/release-fn/release-fn/schema"
)

// Repositories fetches each Git repository at each ref once. It is safe for concurrent use.
type Repositories struct {
	// Web is nil unless the network may be used.
	Web *web.Client

	fetches sync.Map // of fetchKey to func() (*git.Snapshot, error)
}

// location is a folder, or else a remote address and how to log in there.
type location struct {
	folder      string
	address     git.Address
	credentials git.Credentials
}

// fetchKey holds no name of an object, so that a namesake cannot stand in for another's repository.
type fetchKey struct {
	folder, address string
	credentials     git.Credentials
	ref             schema.GitRef
}

// Forget has every repository fetched again when it is next read.
func (r *Repositories) Forget() { r.fetches.Clear() }

func (r *Repositories) open(at location) (git.Repository, error) {
	if at.folder != "" {
		return git.Local(at.folder), nil
	}
	return git.Remote(at.address, at.credentials, r.Web)
}

func (r *Repositories) checkout(ctx context.Context, at location, ref schema.GitRef) (*git.Snapshot, error) {
	fetch, _ := r.fetches.LoadOrStore(fetchKey{at.folder, at.address.String(), at.credentials, ref}, sync.OnceValues(func() (*git.Snapshot, error) {
		repository, err := r.open(at)
		if err != nil {
			return nil, err
		}
		return repository.Checkout(ctx, ref)
	}))
	return fetch.(func() (*git.Snapshot, error))()
}
