package git

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
)

// Address is where a repository is.
type Address struct{ endpoint transport.Endpoint }

// misplacedPassword matches a path that is the rest of a user:password@host with no scheme, or with a / in it.
var misplacedPassword = lazyregexp.New(`[^/]@`)

// ParseAddress reads an https, http, ssh or file URL, git@host:path, or the path
// of a folder. Its error never quotes the text, which may hold a password.
func ParseAddress(text string) (Address, error) {
	e, err := transport.NewEndpoint(text)
	switch {
	case err == nil && e.Protocol == "file" && text != "":
		e.Path = strings.TrimPrefix(text, "file://") // as it was written, and not made absolute
	case err != nil || e.Host == "" || e.Protocol != "https" && e.Protocol != "http" && e.Protocol != "ssh", misplacedPassword().MatchString(e.Path):
		return Address{}, errors.New("this is not an https or ssh URL, git@host:path, or the path of a folder")
	}
	return Address{*e}, nil
}

// Folder returns the path of a local repository, and "" for a remote one.
func (a Address) Folder() string {
	if a.endpoint.Protocol == "file" {
		return a.endpoint.Path
	}
	return ""
}

// String returns the address without its user and password.
func (a Address) String() string {
	a.endpoint.User, a.endpoint.Password = "", ""
	return cmp.Or(a.Folder(), a.endpoint.String())
}

// Same reports whether two addresses name one repository, by whichever protocol.
func (a Address) Same(b Address) bool {
	key := func(e transport.Endpoint) string {
		if e.Port == 22 || e.Port == 80 || e.Port == 443 {
			e.Port = 0
		}
		return strings.ToLower(fmt.Sprint(e.Host, e.Port, "/", strings.TrimSuffix(strings.Trim(e.Path, "/"), ".git")))
	}
	return key(a.endpoint) == key(b.endpoint)
}
