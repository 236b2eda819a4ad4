package reference

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

var apiVersions = map[string]string{
	"RoleBinding": rbac + "/v1", "ClusterRoleBinding": rbac + "/v1", "ClusterRole": rbac + "/v1", "Ingress": "networking.k8s.io/v1",
	"Widget": "example.com/v1", "ClusterIssuer": "cert-manager.io/v1", "HTTPRoute": gatewayGroup + "/v1",
}

// member reads "Kind namespace/name>namespace/name… body": the identities that
// an object has had, oldest first, and its fields as flow YAML.
func member(t *testing.T, text string) Member {
	t.Helper()
	parts := strings.SplitN(text+" ", " ", 3)
	var m Member
	require.NoError(t, yaml.Unmarshal([]byte("{"+parts[2]+"}"), &m.Value))
	m.Value["kind"], m.Value["apiVersion"] = parts[0], "v1"
	if apiVersion, ok := apiVersions[parts[0]]; ok {
		m.Value["apiVersion"] = apiVersion
	}
	for identity := range strings.SplitSeq(parts[1], ">") {
		namespace, name, _ := strings.Cut(identity, "/")
		m.Value = tree.With(tree.With(m.Value, name, "metadata", "name"), namespace, "metadata", "namespace")
		m.Past = append(m.Past, identityOf(m.Value))
	}
	m.Before, m.Past = m.Past[0], m.Past[1:]
	m.ClusterScoped = kube.IsClusterScoped(m.Before.Identity().APIVersion, parts[0])
	return m
}

func members(t *testing.T, texts ...string) []Member {
	var all []Member
	for _, text := range texts {
		all = append(all, member(t, text))
	}
	return all
}

const volume = "spec: {volumes: [{name: v, configMap: {name: %s}}]}"

func TestFollow(t *testing.T) {
	const subjects = "subjects: [{kind: ServiceAccount, %s}]"
	for name, c := range map[string]struct{ referrer, body, before, after, others string }{
		"a rename":                      {"Pod a/p", volume, "c", "d", "ConfigMap a/c>a/d"},
		"a name between two renames":    {"Pod a/p", volume, "d", "e", "ConfigMap a/c>a/d>a/e"},
		"not in another namespace":      {"Pod a/p", volume, "c", "c", "ConfigMap b/c>b/d"},
		"not another kind":              {"Pod a/p", volume, "c", "c", "Secret a/c>a/d"},
		"not if the name is taken":      {"Pod a/p", volume, "c", "c", "ConfigMap a/c>a/d; ConfigMap a/c"},
		"not if taken after a move":     {"Pod a/p>b/p", volume, "c", "c", "ConfigMap a/c>b/c>b/d; ConfigMap b/c"},
		"not a target that left":        {"Pod a/p", volume, "c", "c", "ConfigMap a/c>b/d"},
		"both moved":                    {"Pod a/p>b/p", volume, "c", "d", "ConfigMap a/c>b/d; ConfigMap b/c"},
		"a subject":                     {"ClusterRoleBinding /b", subjects, "name: s, namespace: a", "name: t, namespace: b", "ServiceAccount a/s>b/t"},
		"a subject with no namespace":   {"RoleBinding /b>b/b", subjects, "name: s", "name: s, namespace: b", "ServiceAccount /s>b/s"},
		"a chart's subject":             {"RoleBinding /b", subjects, "name: s, namespace: x", "name: t, namespace: x", "ServiceAccount /s>/t"},
		"not a subject that is unclear": {"RoleBinding /b", subjects, "name: s, namespace: x", "name: s, namespace: x", "ServiceAccount /s>/t; RoleBinding /c subjects: [{kind: ServiceAccount, name: s, namespace: z}]"},
		"the default account":           {"RoleBinding a/b>b/b", subjects, "name: default, namespace: a", "name: default, namespace: b", "Pod a/p>b/p"},
		"not if a pod stays with it":    {"RoleBinding a/b>b/b", subjects, "name: default, namespace: a", "name: default, namespace: a", "Pod a/p"},
		"a kind and name":               {"Widget a/w", "spec: {to: [{kind: Secret, %s}]}", "name: s, namespace: c", "name: t, namespace: d", "Secret c/s>d/t"},
		"not of another group":          {"Widget a/w", "spec: {to: {kind: Secret, group: x.io, name: %s}}", "s", "s", "Secret a/s>a/t"},
		"a cluster kind with no CRD":    {"Widget a/w", "spec: {to: {kind: ClusterIssuer, name: %s}}", "i", "j", "ClusterIssuer /i>/j"},
		"a custom resource's container": {"Widget a/w", "spec: {sidecars: [{name: c, envFrom: [{secretRef: {name: %s}}]}]}", "s", "t", "Secret a/s>a/t"},
		"a route's default kind":        {"HTTPRoute a/r", "spec: {rules: [{backendRefs: [{name: %s}]}]}", "s", "t", "Service a/s>a/t"},
		"namespace/name":                {"Ingress a/i", "metadata: {annotations: {nginx.ingress.kubernetes.io/auth-tls-secret: %s}}", "a/s", "b/t", "Secret a/s>b/t"},
		"not a rule's other resource":   {"ClusterRole /r", "rules: [{resources: [leases], resourceNames: [%s]}]", "s", "s", "Secret a/s>a/t"},
	} {
		t.Run(name, func(t *testing.T) {
			referrer := func(text string) string { return c.referrer + " " + fmt.Sprintf(c.body, text) }
			all := members(t, append([]string{referrer(c.before)}, strings.Split(c.others, "; ")...)...)
			got, moved := NewSet(all).Follow(0)
			assert.Equal(t, member(t, referrer(c.after)).Value, got)
			assert.Equal(t, member(t, referrer(c.before)).Value, all[0].Value, "the input was changed")
			assert.Equal(t, c.before == c.after, tree.Same(all[0].Value, got))
			assert.Equal(t, c.before == c.after, len(moved) == 0)
		})
	}
}

func TestEarlierNames(t *testing.T) {
	all := members(t, "Pod a/x-p "+fmt.Sprintf(volume, "c"), "Pod a/y-p "+fmt.Sprintf(volume, "c"), "ConfigMap a/x-c", "ConfigMap a/y-c>a/d")
	for i, name := range []string{"p", "p", "c", "c"} {
		all[i].EarlierNames, all[i].EarlierNamespaces = []string{name}, []string{"default"}
	}
	s := NewSet(all)
	untouched, _ := s.Follow(0)
	assert.True(t, tree.Same(all[0].Value, untouched))
	followed, moved := s.Follow(1)
	assert.Equal(t, "d", Find(followed)[0].Name)
	assert.Equal(t, []int{3}, moved)
	to, found := s.Resolve(0, Find(all[0].Value)[0])
	assert.True(t, found)
	assert.Equal(t, 2, to)
	assert.Equal(t, []int{3}, s.ConfigOf(all[1].Value, all[1].Value))
	assert.Equal(t, []int{2, 3}, s.Lookup("ConfigMap", "a", "c"))
}

func TestFindGivesKeyedPathsKeysAndPorts(t *testing.T) {
	var got []string
	for _, m := range members(t,
		"Pod a/p spec: {volumes: [{name: v, secret: {secretName: s, optional: true, items: [{key: k}]}}], "+
			"containers: [{name: c, env: [{name: E, valueFrom: {configMapKeyRef: {name: m, key: e}}}]}]}",
		"Ingress a/i spec: {defaultBackend: {service: {name: web, port: {name: http}}}}",
	) {
		for _, r := range Find(m.Value) {
			got = append(got, fmt.Sprintf("%s %s/%s key=%s port=%v optional=%v", r.Path, r.Kind, r.Name, r.Key, r.Port, r.Optional))
		}
	}
	assert.Equal(t, []string{
		"/spec/volumes/[name=v]/secret/secretName Secret/s key= port=<nil> optional=true",
		"/spec/volumes/[name=v]/secret/secretName Secret/s key=k port=<nil> optional=true",
		"/spec/containers/[name=c]/env/[name=E]/valueFrom/configMapKeyRef/name ConfigMap/m key=e port=<nil> optional=false",
		"/spec/defaultBackend/service/name Service/web key= port=http optional=false",
	}, got)
}

func TestLookupAndOfKind(t *testing.T) {
	all := members(t, "Service a/s", "Service b/s", "Service /t", "Service a/u>a/v", "Service a/deleted")
	all[4].Value = nil
	s := NewSet(all)
	assert.Equal(t, []int{1}, s.Lookup("Service.core", "b", "s"))
	assert.Equal(t, []int{0, 1}, s.Lookup("Service", "", "s"))
	assert.Equal(t, []int{2}, s.Lookup("Service", "a", "t"))
	assert.Empty(t, s.Lookup("Service", "c", "s"))
	assert.Empty(t, s.Lookup("Service", "a", "u"))
	assert.Empty(t, s.Lookup("Service.serving.knative.dev", "a", "s"))
	assert.Equal(t, []int{0, 1, 2, 3}, s.OfKind("Service"))
}

func TestConfigOfFindsWhatWasRenamedOrMoved(t *testing.T) {
	all := members(t,
		"Pod a/p spec: {imagePullSecrets: [{name: pull}], volumes: [{name: v, secret: {secretName: s}}], "+
			"containers: [{name: c, envFrom: [{secretRef: {name: s}}, {configMapRef: {name: c}}, {configMapRef: {name: absent}}]}]}",
		"Secret a/pull", "Secret a/s>b/s", "ConfigMap a/c>a/d", "ConfigMap z/c")
	assert.Equal(t, []int{3, 2}, NewSet(all).ConfigOf(all[0].Value, all[0].Value))
}
