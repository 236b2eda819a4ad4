package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/release-fn/release-fn/fn/internal/argocd/argocdtest"
)

const commit = "0123456789abcdef0123456789abcdef01234567"

// deployable names a full commit, so the repository is never asked.
func deployable(server, gates string) string {
	return gated(gates) + fmt.Sprintf(`  source: {git: {uri: 'https://me:%s@git.example.com/shop.git', ref: %s}, contextDir: prod}
  deploy: {argocd-update: {cluster: %s, application: storefront}}
`, marker, commit, server)
}

func TestDeploy(t *testing.T) {
	const (
		ours    = `{"repoURL":"git@git.example.com:shop","path":"prod"}`
		updated = `{"repoURL":"git@git.example.com:shop","path":"prod","targetRevision":"` + commit + `"}`
		values  = `{"repoURL":"https://git.example.com/shop.git","ref":"values"}`
		other   = `{"repoURL":"https://git.example.com/other.git"}`
	)
	for _, c := range []struct {
		name, spec, want, gates, says string
		edit                          [2]string
		args                          []string
		code, syncs                   int
	}{
		{name: "one source", spec: `{"source":` + strings.Replace(ours, "prod", "old", 1) + `}`, want: `{"source":` + updated + `}`, says: "state: Released"},
		{name: "and a sync", spec: `{"source":` + ours + `}`, want: `{"source":` + updated + `}`, args: []string{"--sync"}, syncs: 1, says: "sha: " + commit},
		{
			name: "sources outrank source", says: "/spec/sources/2",
			spec: `{"source":` + ours + `,"sources":[` + other + `,` + values + `,` + ours + `]}`,
			want: `{"source":` + ours + `,"sources":[` + other + `,` + values + `,` + updated + `]}`,
		},
		{name: "a dry run", spec: `{"source":` + ours + `}`, args: []string{"--dry-run", "--sync"}, says: "would change"},
		{name: "a closed gate", spec: `{"source":` + ours + `}`, gates: "{name: a, age: 2h}", code: 3, says: "state: Failed"},
		{name: "an unknown gate", spec: `{"source":` + ours + `}`, gates: "{name: a, blocklist: [a]}", args: []string{"--timeout", "20ms"}, code: 4, says: "state: Failed"},
		{name: "another repository", spec: `{"source":` + other + `}`, code: 1, says: "none of its sources"},
		{name: "two sources that fit", spec: `{"sources":[` + ours + `,` + ours + `]}`, code: 1, says: "2 of its sources"},
		{name: "a hydrator", spec: `{"sourceHydrator":{},"source":` + ours + `}`, code: 1, says: "sourceHydrator"},
		{name: "a missing application", spec: `{}`, edit: [2]string{"storefront", "nothing"}, code: 1, says: "does not exist"},
		{name: "a path for a name", spec: `{}`, edit: [2]string{"storefront", "../../x"}, code: 1, says: "is not a NAME"},
		{name: "another server", spec: `{}`, edit: [2]string{"127.0.0.1", "localhost"}, code: 1, says: "goes only to ARGOCD_SERVER"},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := argocdtest.New(t, c.spec)
			release := write(t, strings.Replace(deployable(server.URL, c.gates), c.edit[0], c.edit[1], 1))
			args := []string{"ARGOCD_SERVER=" + server.URL, "ARGOCD_AUTH_TOKEN=" + argocdtest.Token, "deploy", "-o", "yaml", "-r", release}
			run(t, "", append(args, c.args...)...).require(t, c.code, c.says)
			application, writes, syncs := server.State()
			if assert.Equal(t, c.syncs, syncs); c.want == "" {
				assert.Zero(t, writes)
			} else {
				assert.JSONEq(t, `{"spec":`+c.want+`}`, application)
			}
		})
	}
}
