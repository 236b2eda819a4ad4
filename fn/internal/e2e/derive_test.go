//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const deployed = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {}}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostNetwork: false
      containers:
      - name: app
        image: shop/web:1.4
        ports: [{containerPort: 80}]
        env: [{name: MODE, value: ""}]
        resources: {requests: {cpu: 0.5, memory: 1024Mi}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Secret
metadata: {name: web}
stringData: {password: example}
`

func TestDeriveFindsEditsByHand(t *testing.T) {
	server := newAPIServer(t)
	dir := t.TempDir()
	config := write(t, dir, "kubeconfig", "")
	for i, apply := range []string{"apply", "apply --server-side"} {
		for j, text := range []string{deployed, strings.Replace(deployed, "  replicas: 2\n", "", 1)} {
			kubectl := fmt.Sprintf("kubectl --kubeconfig %s --cache-dir %s --server %s --certificate-authority %s --token %s -n n%d%d ",
				config, dir, server.url, server.certFile, server.token, i, j)
			old := write(t, dir, "old.yaml", text)
			derive := kubectl + "get -f " + old + " -o yaml --show-managed-fields | release-fn derive " + old + " -"
			sh(t, kubectl+apply+" -f "+old)
			require.Contains(t, sh(t, derive), "mutations: []", apply)

			sh(t, kubectl+"set env deployment/web LEVEL=debug")
			sh(t, kubectl+"scale deployment/web --replicas 5")
			sh(t, kubectl+"rollout restart deployment/web")
			sh(t, kubectl+"annotate service/web seen=yes --field-manager operator")
			release := write(t, dir, "release.yaml", sh(t, derive))
			edited := strings.NewReplacer("  replicas: 2\n", "", "  selector:", "  replicas: 5\n  selector:", `value: ""}`, `value: ""}, {name: LEVEL, value: debug}`).Replace(text)
			require.Equal(t, sh(t, "release-fn derive "+old+" "+write(t, dir, "new.yaml", edited)), read(t, release), apply)

			require.Contains(t, sh(t, derive+" --manager operator"), "/metadata/annotations/seen")
			require.Contains(t, try(t, strings.Replace(derive, " --show-managed-fields", "", 1)).stderr, "add --show-managed-fields")

			sh(t, kubectl+"create deployment extra --image shop/extra:1")
			created := sh(t, kubectl+"get deployment/extra -o yaml --show-managed-fields | release-fn derive "+old+" -")
			require.Contains(t, created, "image: shop/extra:1")
			require.NotRegexp(t, "delete|uid|status|Policy|strategy|resources|securityContext", created)
		}
	}
}
