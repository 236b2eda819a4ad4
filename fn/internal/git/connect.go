package git

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	gitssh "github.com/go-git/go-git/v5/plumbing/transport/ssh"

	"github.com/release-fn/release-fn/fn/internal/web"
)

// Credentials are what a Secret gives for a repository.
type Credentials struct {
	// With Key, Password is its passphrase.
	Username, Password, BearerToken, CA string
	Key, KnownHosts                     string
}

// tokenUser goes with a token that is sent as a password. Git hosts take any name there.
const tokenUser = "x-access-token"

// Remote returns the repository at an address that is not a folder.
func Remote(a Address, c Credentials, client *web.Client) (Repository, error) {
	switch {
	case client == nil:
		return nil, web.ErrNotAllowed
	case a.endpoint.Protocol == "ssh":
		return overSSH(a.endpoint, c)
	}
	u, err := web.ParseURL(a.String())
	if err != nil {
		return nil, err
	}
	origin := web.OriginOf(u)
	switch {
	case c.BearerToken != "":
		client = client.Authorized(origin, "Bearer "+c.BearerToken)
	case c.Password != "":
		client = client.Authorized(origin, web.Basic(cmp.Or(c.Username, tokenUser), c.Password))
	case client.Token(origin) != "":
		client = client.Authorized(origin, web.Basic(cmp.Or(a.endpoint.User, tokenUser), client.Token(origin)))
	case a.endpoint.User != "":
		client = client.Authorized(origin, web.Basic(a.endpoint.User, a.endpoint.Password))
	}
	if c.CA != "" {
		client, err = client.Trusting(c.CA)
		if err != nil {
			return nil, fmt.Errorf("the Secret's ca.crt: %w", err)
		}
	}
	a.endpoint.User, a.endpoint.Password, a.endpoint.Path = "", "", strings.TrimSuffix(a.endpoint.Path, "/")
	return remote{func() (transport.UploadPackSession, error) {
		return githttp.NewClient(&http.Client{Transport: client}).NewUploadPackSession(new(a.endpoint), nil)
	}}, nil
}

func overSSH(e transport.Endpoint, c Credentials) (Repository, error) {
	if c.Key == "" || c.KnownHosts == "" {
		return nil, errors.New("ssh needs a GitRepository whose Secret has a key (identity) and the server's host key (known_hosts)")
	}
	auth, err := gitssh.NewPublicKeys(cmp.Or(e.User, "git"), []byte(c.Key), c.Password)
	if err != nil {
		return nil, errors.New("the Secret's ssh key is not a private key in PEM form, or its password is wrong")
	}
	// The library reads known hosts only from a file.
	file, err := os.CreateTemp("", "known_hosts")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(c.KnownHosts)
	err = errors.Join(err, file.Close())
	if err != nil {
		return nil, err
	}
	known, err := gitssh.NewKnownHostsDb(file.Name())
	if err != nil {
		return nil, errors.New("the known hosts are not lines as ssh-keyscan prints them")
	}
	auth.HostKeyCallback = known.HostKeyCallback()
	auth.HostKeyAlgorithms = known.HostKeyAlgorithms(net.JoinHostPort(e.Host, strconv.Itoa(cmp.Or(e.Port, gitssh.DefaultPort))))
	return remote{func() (transport.UploadPackSession, error) {
		return gitssh.DefaultClient.NewUploadPackSession(&e, auth)
	}}, nil
}

// explain leaves out the URLs and the server's own text that go-git's errors hold.
func explain(err error) error {
	if unexpected, ok := errors.AsType[*plumbing.UnexpectedError](err); ok {
		err = unexpected.Err
	}
	if status, ok := errors.AsType[*githttp.Err](err); ok {
		return errors.New("the server gave " + web.Reply{Code: status.StatusCode()}.Status())
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	switch {
	case errors.Is(err, transport.ErrAuthenticationRequired), errors.Is(err, transport.ErrAuthorizationFailed):
		return errors.New("the server refused the login: the credentials are missing or wrong")
	case errors.Is(err, transport.ErrRepositoryNotFound):
		return errors.New("the server has no such repository")
	case errors.Is(err, pktline.ErrInvalidPktLen):
		return errors.New("the reply is not that of a Git server")
	}
	return err
}
