package derive_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/derive"
	"github.com/release-fn/release-fn/fn/internal/manifest"
)

func documents(texts ...string) []manifest.File {
	return []manifest.File{{Text: strings.Join(texts, "\n---\n") + "\n"}}
}

// mustDerive returns a Release, which derive has seen to give NEW.
func mustDerive(t *testing.T, options derive.Options, old, now []manifest.File) string {
	t.Helper()
	options.Name = "r"
	release, err := derive.Release(t.Context(), options, old, now)
	require.NoError(t, err)
	return release
}

const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, namespace: old}}"

func TestAnAddedObjectIsCreated(t *testing.T) {
	const added = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: '{{ .cluster.name }}'}}"
	release := mustDerive(t, derive.Options{}, documents(account), documents(added, account))
	require.Contains(t, release, "type: create")
	require.NotContains(t, release, "ifExists")
	require.Contains(t, mustDerive(t, derive.Options{Force: true}, documents(account), documents(added, account)), "ifExists: replace")

	_, err := derive.Release(t.Context(), derive.Options{Name: "r"}, documents(account), documents(account, added, added))
	require.ErrorContains(t, err, "more than once")
}

func TestSecretsAreWrittenOnlyOnRequest(t *testing.T) {
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: %s}}"
	now := documents(account, fmt.Sprintf(secret, "hunter2"))
	for _, old := range [][]manifest.File{documents(account), documents(account, fmt.Sprintf(secret, "before"))} {
		_, err := derive.Release(t.Context(), derive.Options{Name: "r"}, old, now)
		require.ErrorContains(t, err, "--with-secrets")
		require.NotContains(t, err.Error(), "hunter2")
		require.Contains(t, mustDerive(t, derive.Options{WithSecrets: true}, old, now), "hunter2")
	}
}

func TestReferencesStayWhereNewLeavesThem(t *testing.T) {
	const binding = `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: b},
  roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: a, namespace: old}]}`
	moved := func(text string) string { return strings.ReplaceAll(text, "old", "new") }
	old := documents(account, binding)
	require.Contains(t, mustDerive(t, derive.Options{}, old, documents(moved(account), binding)), "followReferences: false")
	require.NotContains(t, mustDerive(t, derive.Options{}, old, documents(moved(account), moved(binding))), "followReferences")
}

func TestAClusterScopedObjectGetsTheNamespaceOfNew(t *testing.T) {
	const role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r%s}}"
	for _, force := range []bool{false, true} {
		release := mustDerive(t, derive.Options{Force: force}, documents(fmt.Sprintf(role, "")), documents(fmt.Sprintf(role, ", namespace: shop")))
		require.Contains(t, release, "was: null")
	}
}

func TestANewRegistryCarriesOntoTheNextVersion(t *testing.T) {
	steps := func(images string) any {
		var list []any
		for i, image := range strings.Fields(images) {
			list = append(list, map[string]any{"name": fmt.Sprint("s", i), "image": image})
		}
		return map[string]any{"apiVersion": "a/v1", "kind": "Task", "metadata": map[string]any{"name": "t"}, "spec": map[string]any{"steps": list}}
	}
	for name, c := range map[string]struct{ old, now, next, want string }{
		"whole registries":  {"a.io/x:1 pg:1", "m.io/x:1 m.io/library/pg:1", "a.io/x:2 pg:2 a.io/y:1 own.io/z:1", "m.io/x:2 m.io/library/pg:2 m.io/y:1 own.io/z:1"},
		"one name of two":   {"a.io/x:1 a.io/y:1", "m.io/x:1 a.io/y:1", "a.io/x:2 a.io/y:2", "m.io/x:2 a.io/y:2"},
		"under a path":      {"a.io/x:1", "m.io/a.io/x:1", "a.io/x:2", "m.io/a.io/x:2"},
		"beside a new tag":  {"a.io/x:1 a.io/y:1", "m.io/x:1 m.io/y:5", "a.io/x:2 a.io/y:1", "m.io/x:2 m.io/y:5"},
		"one use of a name": {"a.io/x:1 a.io/x:1", "m.io/x:1 a.io/x:1", "a.io/x:1 a.io/x:2", "m.io/x:1 a.io/x:2"},
	} {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, steps(c.want), carry(t, steps(c.old), steps(c.now), steps(c.next)))
			require.Equal(t, steps(c.now), carry(t, steps(c.old), steps(c.now), steps(c.now)))
		})
	}
}
