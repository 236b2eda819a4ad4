//go:build e2e

package e2e

import (
	"fmt"
	"os/user"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// gitRelease reads label.yaml twice from a GitRepository, and holds one object to put the label on.
func gitRelease(spec, ref, support string) string {
	mutation := "- {type: goTemplate, from: {kind: GitRepository, name: shop, path: label.yaml, ref: {" + ref + "}}}\n"
	return header + "mutations:\n" + mutation + mutation + `---
{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: shop}, spec: {` + spec + "}}\n---\n" + support
}

func renderFromGit(t *testing.T, dir, release string) outcome {
	t.Helper()
	o := try(t, "release-fn render --allow-network --results /dev/stdout -r "+write(t, dir, "release.yaml", release)+" examples/quickstart/manifests")
	assert.NotContains(t, o.stdout+o.stderr, "hunter2")
	return o
}

func TestEachKindOfRef(t *testing.T) {
	repo := newRepository(t)
	untagged := "commit: '" + repo.git(t, "git rev-parse v1.2.0~") + "'"
	check := func(url, ref, want string) {
		repo.fetches.Store(0)
		o := renderFromGit(t, repo.root, gitRelease("url: '"+url+"'", ref, ""))
		assert.Contains(t, o.stdout, "from: "+want+"\n", "%s at %s: %s", url, ref, o.stderr)
		assert.Equal(t, 1, strings.Count(o.stdout, "commit: "), "the commit is reported")
		assert.LessOrEqual(t, repo.fetches.Load(), int32(1))
	}
	for _, url := range []string{repo.open, repo.strict, "shop.git"} {
		for ref, want := range map[string]string{
			"": "master", "branch: main": "main", "tag: v1.2.0": "two", "tag: v41": "ten", "name: refs/heads/main": "main",
			"semver: ^1": "ten", "semver: '<1.10'": "two", "semver: '>=1.0.0-0'": "candidate", untagged: "untagged",
		} {
			check(url, ref, want)
		}
	}
	repo.git(t, "git config uploadpack.allowReachableSHA1InWant true")
	check(repo.open, untagged, "untagged")
}

func TestGitErrorsNameTheSourceAndNoCredential(t *testing.T) {
	repo := newRepository(t)
	url, withPassword := "url: '"+repo.open+"'", func(url string) string { return "url: '" + strings.Replace(url, "//", "//me:hunter2@", 1) + "'" }
	for release, says := range map[string]string{
		gitRelease(url, "branch: mian", ""):                                          `there is no branch "mian"; did you mean "main"?`,
		gitRelease(url, "semver: ^2", ""):                                            "no tag is in the range",
		gitRelease(url, "commit: "+strings.Repeat("a", 40), ""):                      "there is no commit aaaa",
		strings.ReplaceAll(gitRelease(url, "", ""), "label.yaml", "label.yml"):       `did you mean "label.yaml"?`,
		strings.ReplaceAll(gitRelease(url, "branch: main", ""), "label.y", "link.y"): "not a file",
		gitRelease(withPassword(repo.locked), "", ""):                                "refused the login",
		gitRelease(withPassword(repo.open+"x"), "", ""):                              "no such repository",
		gitRelease(withPassword("http://"+freeAddress(t)+"/a"), "", ""):              "connection refused",
		gitRelease(url+", secretRef: {name: login}", "", ""):                         `Secret "login" is not in the input`,
		gitRelease("url: ../shop.git", "", ""):                                       "outside the Release's folder",
	} {
		o := renderFromGit(t, repo.root, release)
		assert.Equal(t, 1, o.code)
		assert.Contains(t, o.stderr, "GitRepository/shop: ")
		assert.Contains(t, o.stderr, says)
	}
	repo.fetches.Store(0)
	o := try(t, "release-fn diff -r "+write(t, repo.root, "release.yaml", gitRelease(url, "", ""))+" examples/quickstart/manifests")
	assert.Contains(t, o.stderr, "--allow-network")
	assert.Zero(t, repo.fetches.Load())
}

func TestGitWithAPassword(t *testing.T) {
	repo := newRepository(t)
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {username: me, password: \"" + password + "\\n\"}}"
	for _, auth := range []string{
		"secretRef: {name: login}",
		"auth: {type: basic, basic: {username: me, passwordRef: {name: login, key: password}}}",
		"auth: {type: token, token: {tokenRef: {name: login, key: password}}}",
	} {
		o := renderFromGit(t, repo.root, gitRelease("url: '"+repo.locked+"', "+auth, "", secret))
		assert.Contains(t, o.stdout, "from: master", o.stderr)
	}
}

// newSSHServer returns the repository's URL, and a function that gives a Secret
// with one of the keys client, host and stranger in each of its two places.
func newSSHServer(t *testing.T, repo *repository) (url string, secret func(identity, knownHost string) string) {
	dir := t.TempDir()
	sh(t, "cd "+dir+"; for key in client host stranger; do ssh-keygen -qN '' -t ed25519 -f $key; done; ssh-keygen -qN '' -t ecdsa -f second")
	sshd := strings.TrimSpace(sh(t, "command -v sshd"))
	address := serve(t, func(address string) []string {
		return []string{sshd, "-Df", write(t, dir, "config", fmt.Sprintf(
			"ListenAddress %s\nHostKey %[2]s/second\nHostKey %[2]s/host\nAuthorizedKeysFile %[2]s/client.pub\nStrictModes no\nUsePAM yes\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nPidFile none\n", address, dir))}
	})
	me, err := user.Current()
	require.NoError(t, err)
	return "ssh://" + me.Username + "@" + address + repo.root + "/shop.git", func(identity, knownHost string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {identity: %q, known_hosts: %q}}",
			read(t, dir+"/"+identity), "["+strings.Replace(address, ":", "]:", 1)+" "+read(t, dir+"/"+knownHost+".pub"))
	}
}

func TestGitOverSSH(t *testing.T) {
	repo := newRepository(t)
	url, secret := newSSHServer(t, repo)
	spec := "url: '" + url + "', secretRef: {name: login}"
	for ref, want := range map[string]string{"tag: v41": "ten", "commit: '" + repo.git(t, "git rev-parse v1.2.0~") + "'": "untagged"} {
		o := renderFromGit(t, repo.root, gitRelease(spec, ref, secret("client", "host")))
		assert.Contains(t, o.stdout, "from: "+want, o.stderr)
	}
	assert.Contains(t, renderFromGit(t, repo.root, gitRelease(spec, "", secret("stranger", "host"))).stderr, "unable to authenticate")
	assert.Contains(t, renderFromGit(t, repo.root, gitRelease(spec, "", secret("client", "stranger"))).stderr, "key mismatch")
	assert.Contains(t, renderFromGit(t, repo.root, gitRelease("url: '"+url+"'", "", "")).stderr, "ssh needs")
}

func TestGitFromInsideTheImage(t *testing.T) {
	repo := newRepository(t)
	url, secret := newSSHServer(t, repo)
	for _, release := range []string{gitRelease("url: '"+repo.open+"'", "", ""), gitRelease("url: '"+url+"', secretRef: {name: login}", "", secret("client", "host"))} {
		input := write(t, repo.root, "input.yaml", release)
		assert.Contains(t, sh(t, asHostsRunIt+"--network host "+image(t, productImage)+" render <"+input), "from: master")
	}
}
