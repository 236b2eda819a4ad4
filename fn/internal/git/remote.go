package git

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/go-git/go-git/v5/storage/memory"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/web"
	"github.com/release-fn/release-fn/schema"
)

// remote is a repository on a server.
type remote struct {
	connect func() (transport.UploadPackSession, error)
}

// session is a connection on which the server has listed its refs. It can fetch once.
type session struct {
	transport.UploadPackSession
	advertised *packp.AdvRefs
	refs       refs
}

const sessionTimeout = 2 * time.Minute

// offerMultiAck lets go-git offer multi_ack, without which Azure DevOps and CodeCommit
// refuse a fetch. It cannot negotiate by it, but we have no objects to negotiate over.
var offerMultiAck = sync.OnceFunc(func() { transport.UnsupportedCapabilities = []capability.Capability{capability.ThinPack} })

// with runs work in a new session.
func with[T any](ctx context.Context, r remote, work func(context.Context, session) (T, error)) (T, error) {
	offerMultiAck()
	ctx, cancel := context.WithTimeoutCause(ctx, sessionTimeout, errors.New("the server took longer than 2 minutes"))
	defer cancel()
	result, err := report.UntilDone(ctx, func() (result T, err error) { // ssh takes no context
		var s session
		s.UploadPackSession, err = r.connect()
		if err != nil {
			return result, err
		}
		defer s.Close()
		s.advertised, err = s.AdvertisedReferencesContext(ctx)
		if err != nil {
			return result, err
		}
		s.refs = maps.Clone(s.advertised.References)
		if s.advertised.Head != nil {
			s.refs["HEAD"] = *s.advertised.Head
		}
		return work(ctx, s)
	})
	return result, explain(err)
}

// Pin implements Repository.
func (r remote) Pin(ctx context.Context, name string) (string, error) {
	if IsCommit(name) {
		return commitOf(r.checkoutCommit(ctx, plumbing.NewHash(name)))
	}
	return with(ctx, r, func(_ context.Context, s session) (string, error) {
		names, err := s.refs.choose(schema.GitRef{Name: name})
		if err != nil {
			return "", err
		}
		if commit, annotated := s.advertised.Peeled[names[0]]; annotated {
			return commit.String(), nil
		}
		return s.refs[names[0]].String(), nil
	})
}

// Checkout implements Repository.
func (r remote) Checkout(ctx context.Context, ref schema.GitRef) (*Snapshot, error) {
	if ref.Commit != "" {
		return r.checkoutCommit(ctx, plumbing.NewHash(ref.Commit))
	}
	return with(ctx, r, func(ctx context.Context, s session) (*Snapshot, error) {
		names, err := s.refs.choose(ref)
		if err != nil {
			return nil, err
		}
		return s.fetch(ctx, nil, s.refs.hashes(names)...)
	})
}

// checkoutCommit fetches the commit alone if the server may allow that, and
// else, or if it refuses after all, every branch and tag in full.
func (r remote) checkoutCommit(ctx context.Context, commit plumbing.Hash) (*Snapshot, error) {
	inFull := func(ctx context.Context, s session) (*Snapshot, error) {
		names := slices.DeleteFunc(tree.Keys(s.refs), func(name string) bool {
			return name != "HEAD" && !strings.HasPrefix(name, branchPrefix) && !strings.HasPrefix(name, tagPrefix)
		})
		return s.fetch(ctx, s.refs.hashes(names), commit)
	}
	errRefused := errors.New("refused")
	snapshot, err := with(ctx, r, func(ctx context.Context, s session) (*Snapshot, error) {
		if !s.supports(capability.AllowReachableSHA1InWant) && !slices.Contains(s.refs.hashes(tree.Keys(s.refs)), commit) {
			return inFull(ctx, s)
		}
		snapshot, err := s.fetch(ctx, nil, commit)
		if err != nil && !errors.Is(err, report.ErrReply) {
			err = errRefused
		}
		return snapshot, err
	})
	if errors.Is(err, errRefused) {
		return with(ctx, r, inFull)
	}
	return snapshot, err
}

func (s session) supports(c capability.Capability) bool { return s.advertised.Capabilities.Supports(c) }

// fetch returns the latest of some commits or tags. It asks for the whole
// history of the tips given, or with none, for the targets alone.
func (s session) fetch(ctx context.Context, tips []plumbing.Hash, targets ...plumbing.Hash) (*Snapshot, error) {
	request := packp.NewUploadPackRequestFromCapabilities(s.advertised.Capabilities)
	request.Wants = tips
	if tips == nil {
		request.Wants = targets
	}
	if tips == nil && s.supports(capability.Shallow) {
		request.Depth = packp.DepthCommits(1)
		if err := request.Capabilities.Set(capability.Shallow); err != nil {
			return nil, err
		}
	}
	response, err := s.UploadPack(ctx, request)
	if err != nil {
		return nil, err
	}
	defer response.Close()
	var pack io.Reader = web.Bounded(response)
	if s.supports(capability.Sideband64k) || s.supports(capability.Sideband) {
		pack = sideband.NewDemuxer(sideband.Sideband64k, pack)
	}
	objects := memory.NewStorage()
	if err := packfile.UpdateObjectStorage(objects, pack); err != nil {
		return nil, err
	}
	return newSnapshot(objects, targets...)
}
