package cli_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/argocd/argocdtest"
	"github.com/release-fn/release-fn/fn/internal/git/gittest"
)

// The specs of applications. REPO, OLD and NEW stand for a shop's repository and commits.
const (
	oldSource = `{"repoURL":"REPO","path":"old","targetRevision":"OLD"}`
	newSource = `{"repoURL":"REPO","path":"prod","targetRevision":"NEW"}`
	manualApp = `{"source":` + oldSource + `}`
	autoApp   = `{"syncPolicy":{"automated":{"prune":true}},"source":` + oldSource + `}`
)

// shop is a repository of two commits, whose HEAD is the newer, and an application.
type shop struct {
	*argocdtest.Server
	dir, repo, older, newer string
	fill                    func(string) string
	// release is the Release's text.
	release string
}

func podOf(image string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: " + strings.ReplaceAll(image, ":", "") + "}, spec: {containers: [{name: a, image: '" + image + "'}]}}\n"
}

func newShop(t *testing.T, spec, gates string) *shop {
	s := &shop{dir: t.TempDir()}
	s.repo = filepath.Join(s.dir, "repo")
	s.older = gittest.Commit(t, s.repo, map[string]string{"prod/web.yaml": podOf("web:1"), "prod/db.yaml": podOf("db:1"), "prod/notes.json": `{"a": 1}`})
	s.newer = gittest.Commit(t, s.repo, map[string]string{"prod/web.yaml": podOf("web:2")})
	s.fill = strings.NewReplacer("REPO", filepath.ToSlash(s.repo), "OLD", s.older, "NEW", s.newer).Replace
	s.Server = argocdtest.New(t, s.fill(spec))
	s.release = gated(gates) + fmt.Sprintf(`  source: {git: {uri: '%s'}, contextDir: prod}
  deploy: {argocd-update: {cluster: %s, application: storefront}}
`, s.repo, s.URL)
	return s
}

func (s *shop) deploy(t *testing.T, stdin string, args ...string) outcome {
	gittest.Write(t, s.dir, map[string]string{"release.yaml": s.release})
	line := []string{"ARGOCD_SERVER=" + s.URL, "ARGOCD_AUTH_TOKEN=" + argocdtest.Token, "deploy", "-o", "yaml", "--timeout", "30s", "-r", filepath.Join(s.dir, "release.yaml")}
	return run(t, stdin, slices.Concat(line, args)...)
}

// requireSpec checks the application's spec, and how often it was written.
func (s *shop) requireSpec(t *testing.T, spec string, writes int) {
	t.Helper()
	application, written, _ := s.State()
	require.JSONEq(t, `{"spec":`+s.fill(spec)+`}`, application)
	require.Equal(t, writes, written)
}

func TestDeployMovesTheSources(t *testing.T) {
	const (
		values = `{"repoURL":"REPO","ref":"values"}`
		moved  = `{"repoURL":"REPO","ref":"values","targetRevision":"NEW"}`
		other  = `{"repoURL":"https://git.example.com/other.git"}`
	)
	for _, c := range []struct{ name, spec, want, says string }{
		{"one source", manualApp, `{"source":` + newSource + `}`, "Nothing will sync it"},
		{"no revision", `{"source":{"repoURL":"REPO"}}`, `{"source":` + newSource + `}`, "previous: HEAD"},
		{"only a ref", `{"sources":[` + other + `,` + values + `]}`, `{"sources":[` + other + `,` + moved + `]}`, "/spec/sources/1"},
		{
			"sources outrank source, and all move", `{"source":` + oldSource + `,"sources":[` + other + `,` + values + `,` + oldSource + `]}`,
			`{"source":` + oldSource + `,"sources":[` + other + `,` + moved + `,` + newSource + `]}`, "/spec/sources/2",
		},
		{
			"two folders", `{"sources":[{"repoURL":"REPO","path":"prod"},{"repoURL":"REPO","path":"crds"}]}`,
			`{"sources":[` + newSource + `,{"repoURL":"REPO","path":"crds","targetRevision":"NEW"}]}`, "/spec/sources/1",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newShop(t, c.spec, "")
			s.deploy(t, "").require(t, 0, "state: Released", s.newer, c.says)
			s.requireSpec(t, c.want, 1)
		})
	}
}

func TestDeployWritesNothing(t *testing.T) {
	closed := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	for _, c := range []struct {
		name, spec, gates, args, owner, says string
		edit                                 [2]string
		code                                 int
	}{
		{name: "a dry run", args: "--dry-run --sync", says: "would change"},
		{name: "a gate that cannot open in time", gates: "{name: a, age: 2h}", code: 3, says: "state: Failed"},
		{name: "a gate that stays closed", gates: "{name: a, url: " + closed + "}", args: "--timeout 300ms", code: 3, says: "state: Failed"},
		{name: "a closed gate, judged once", gates: "{name: a, age: 2h}", args: "--timeout 0", code: 3, says: "state: Waiting"},
		{name: "an unknown gate", gates: "{name: a, blocklist: [a]}", args: "--timeout 20ms", code: 4, says: "state: Failed"},
		{name: "an unknown gate, judged once", gates: "{name: a, blocklist: [a]}", args: "--timeout 0", code: 4, says: "state: Errored"},
		{name: "an owner", owner: "shops", code: 1, says: "the ApplicationSet shops owns it"},
		{name: "an owner, before the wait", gates: "{name: a, age: 2h}", owner: "shops", code: 1, says: "the ApplicationSet shops owns it"},
		{name: "another repository", spec: `{"source":{"repoURL":"https://git.example.com/other.git"}}`, code: 1, says: "none of its sources"},
		{name: "two sources that could get the path", spec: `{"sources":[` + oldSource + `,` + oldSource + `]}`, code: 1, says: "2 of its sources"},
		{name: "a hydrator", spec: `{"sourceHydrator":{},"source":` + oldSource + `}`, code: 1, says: "sourceHydrator"},
		{name: "a missing application", edit: [2]string{"storefront", "nothing"}, code: 1, says: "does not exist"},
		{name: "a path for a name", edit: [2]string{"storefront", "../../x"}, code: 1, says: "is not a NAME"},
		{name: "another server", edit: [2]string{"127.0.0.1", "localhost"}, code: 1, says: "goes only to ARGOCD_SERVER"},
		{name: "a missing commit", args: "--ref " + strings.Repeat("a", 40), code: 1, says: "there is no commit"},
		{name: "a misspelt folder", gates: "{name: a, security: {url: " + closed + ", cves: {high: 0}}}", edit: [2]string{"Dir: prod", "Dir: prodd"}, code: 1, says: `did you mean "prod"`},
		{name: "an empty ref", args: "--ref=", code: 2, says: "--ref is empty"},
		{name: "pruning with no sync", args: "--prune", code: 2, says: "--prune needs --sync"},
		{name: "a rollback with no wait", args: "--rollback --no-wait", code: 2, says: "--rollback needs"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.spec == "" {
				c.spec = autoApp
			}
			s := newShop(t, c.spec, c.gates)
			s.Owner, s.release = c.owner, strings.Replace(s.release, c.edit[0], c.edit[1], 1)
			s.deploy(t, "", strings.Fields(c.args)...).require(t, c.code, c.says)
			s.requireSpec(t, c.spec, 0)
		})
	}
}

// scannedShop has a gate that passes the images of the older commit, but not web:2.
func scannedShop(t *testing.T) *shop {
	scans := serve(t, func(w http.ResponseWriter, r *http.Request) {
		image, findings := r.URL.Path[1:], ""
		if image == "web:2" {
			findings = `{"VulnerabilityID": "CVE-2027-1", "Severity": "CRITICAL"}`
		}
		respond(w, `{"SchemaVersion": 2, "ArtifactName": "`+image+`", "Metadata": {"OS": {"Family": "alpine"}},
			"Results": [{"Class": "os-pkgs", "Vulnerabilities": [`+findings+`]}]}`)
	})
	return newShop(t, manualApp, "{name: scan, security: {url: '"+scans+"/{{ .image }}', cves: {critical: 0}}}")
}

func TestDeployJudgesTheManifestsOfTheCommit(t *testing.T) {
	s := scannedShop(t)
	gittest.Write(t, s.repo, map[string]string{"prod/web.yaml": podOf("web:1")})
	s.deploy(t, "", "--timeout", "0").require(t, 3, "web:2")
	s.requireSpec(t, manualApp, 0)
	s.deploy(t, podOf("web:2"), "--timeout", "0", "--ref", s.older).require(t, 3, "web:2")
	s.deploy(t, "", "--ref", s.older).require(t, 0, "Read the manifests from the commit")
	s.requireSpec(t, `{"source":{"repoURL":"REPO","path":"prod","targetRevision":"OLD"}}`, 1)

	s.release += "mutations: [{type: jsonPatch, target: {kind: Pod}, patches: [{op: replace, path: /spec/containers/0/image, value: 'web:2'}]}]\n"
	s.deploy(t, "", "--timeout", "0", "--ref", s.older).require(t, 3, "web:2")
}

func TestDeployDoesNotShipOneCommitOnTheScanOfAnother(t *testing.T) {
	s := scannedShop(t)
	clean := gittest.Commit(t, s.repo, map[string]string{"prod/web.yaml": podOf("web:1")})
	s.release = strings.Replace(s.release, "'}, contextDir", "', ref: "+s.newer+"}, contextDir", 1)
	s.deploy(t, "", "--timeout", "0", filepath.Join(s.repo, "prod/web.yaml")).require(t, 1, "a checkout at commit "+clean)
	s.requireSpec(t, manualApp, 0)
}

func TestDeployJudgesWhatArgoCDApplies(t *testing.T) {
	const hide = "mutations: [{type: strategicMergePatch, at: images, inline: '{name: web, tag: \"1\"}'}]\n"
	s := scannedShop(t)
	s.deploy(t, "", "--timeout", "0", filepath.Join(s.repo, "prod/db.yaml")).require(t, 1, "prod/web.yaml is deployed, but")
	s.release += hide
	s.deploy(t, "", "--timeout", "0").require(t, 3, "web:2")

	s = scannedShop(t)
	local := strings.Replace(podOf("web:2"), "metadata: {", "metadata: {annotations: {config.kubernetes.io/local-config: 'true'}, ", 1)
	gittest.Commit(t, s.repo, map[string]string{"prod/web.yaml": local})
	s.deploy(t, "", "--timeout", "0").require(t, 3, "web:2")

	s = scannedShop(t)
	s.Server = argocdtest.New(t, s.fill(`{"source":{"repoURL":"REPO","plugin":{"name":"release-fn"}}}`))
	s.release = regexp.MustCompile(`cluster: [^,]+`).ReplaceAllString(s.release, "cluster: "+s.URL) + hide
	s.deploy(t, "", "--timeout", "0").require(t, 0, "state: Released")
}

func TestDeployAsksForManifestsThatNeedRendering(t *testing.T) {
	for name, says := range map[string]string{"Chart.yaml": "Helm chart", "kustomization.yaml": "a kustomization", "main.jsonnet": "Jsonnet"} {
		s := scannedShop(t)
		gittest.Commit(t, s.repo, map[string]string{"prod/" + name: "{}"})
		s.deploy(t, "").require(t, 1, says, "render the commit")
		s.requireSpec(t, manualApp, 0)
		s.deploy(t, podOf("web:1")).require(t, 0, "state: Released")
	}
}

func TestDeployRefusesACheckoutThatIsNotTheCommit(t *testing.T) {
	s := newShop(t, manualApp, "")
	prod := filepath.Join(s.repo, "prod")
	require.NoError(t, os.Remove(filepath.Join(prod, "notes.json")))
	s.deploy(t, "", prod).require(t, 1, "prod/notes.json is missing")
	head := gittest.Commit(t, s.repo, nil)
	s.deploy(t, "", prod, "--ref", s.older).require(t, 1, "a checkout at commit "+head)

	// A linked worktree of a clone.
	gittest.Write(t, s.dir, map[string]string{
		"clone/.git/config": s.fill("[remote \"origin\"]\nurl = REPO\n"), "clone/.git/worktrees/w/HEAD": s.older + "\n",
		"clone/.git/worktrees/w/commondir": "../..\n", "w/.git": "gitdir: ../clone/.git/worktrees/w\n", "w/prod/web.yaml": podOf("web:1"),
	})
	s.deploy(t, "", filepath.Join(s.dir, "w/prod")).require(t, 1, "a checkout at commit "+s.older)

	gittest.Write(t, prod, map[string]string{"web.yaml": podOf("web:1")})
	s.deploy(t, "", prod).require(t, 1, "prod/web.yaml has uncommitted changes")
	gittest.Write(t, prod, map[string]string{"web.yaml": podOf("web:2"), "new.yaml": podOf("new:1")})
	s.deploy(t, "", prod).require(t, 1, "prod/new.yaml is not committed")
	s.requireSpec(t, manualApp, 0)

	require.NoError(t, os.Rename(filepath.Join(prod, "new.yaml"), filepath.Join(s.repo, "rendered.yaml")))
	unrelated := filepath.Join(s.dir, "unrelated")
	gittest.Commit(t, unrelated, map[string]string{"a.yaml": podOf("a:1")})
	s.deploy(t, "", prod, filepath.Join(s.repo, "rendered.yaml"), unrelated).require(t, 0, "state: Released")
}
