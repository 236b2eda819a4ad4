package source

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/git"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// credentials reads the Secret of a GitRepository, Flux's or convoy's.
func (s Scope) credentials(o krm.Object) (c git.Credentials, err error) {
	namespace := cmp.Or(o.Ref.Namespace, s.Namespace)
	if name := tree.At[string](o.Value, "spec", "secretRef", "name"); name != "" {
		c, err = s.fluxCredentials(namespace, name)
	} else {
		c, err = s.convoyCredentials(namespace, tree.Get(o.Value, "spec", "auth"))
	}
	// A value that was made with echo or a YAML block ends in a line break.
	for _, text := range []*string{&c.Username, &c.Password, &c.BearerToken} {
		*text = strings.TrimRight(*text, "\r\n")
	}
	return c, err
}

func (s Scope) fluxCredentials(namespace, name string) (c git.Credentials, err error) {
	secret, err := s.Catalog.Find("Secret", namespace, name)
	if err != nil {
		return c, err
	}
	read := func(key string) string {
		text, problem := entry(secret, key)
		if !errors.Is(problem, errNoKey) {
			err = cmp.Or(err, problem)
		}
		return text
	}
	c = git.Credentials{
		Username: read("username"), Password: read("password"), BearerToken: read("bearerToken"),
		CA: cmp.Or(read("ca.crt"), read("caFile")), Key: read("identity"), KnownHosts: read("known_hosts"),
	}
	if err == nil && c.Password+c.BearerToken+c.CA+c.Key == "" {
		err = fmt.Errorf("%s has none of the keys password, bearerToken, identity and ca.crt", secret.Ref)
	}
	return c, err
}

func (s Scope) convoyCredentials(namespace string, auth any) (c git.Credentials, err error) {
	read := func(kind string, path ...string) string {
		name, key := tree.At[string](tree.Get(auth, path...), "name"), tree.At[string](tree.Get(auth, path...), "key")
		if name == "" || key == "" {
			err = cmp.Or(err, fmt.Errorf("spec.auth.%s needs a name and a key", strings.Join(path, ".")))
			return ""
		}
		text, problem := s.lookUp(kind, namespace, name, key)
		err = cmp.Or(err, problem)
		return text
	}
	switch kind := tree.At[string](auth, "type"); kind {
	case "", "none":
	case "basic":
		c.Username, c.Password = tree.At[string](auth, "basic", "username"), read("Secret", "basic", "passwordRef")
	case "token":
		c.Password = read("Secret", "token", "tokenRef")
	case "sshKey":
		c.Key, c.KnownHosts = read("Secret", "sshKey", "sshKeyRef"), read("ConfigMap", "sshKey", "knownHostsRef")
	default:
		err = fmt.Errorf("spec.auth.type is %q, not one of none, basic, token and sshKey", kind)
	}
	return c, err
}
