package fn_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/release-fn/release-fn/fn"
	"github.com/release-fn/release-fn/schema"
)

const header = "apiVersion: release-fn.dev/v1alpha1\nkind: Release\nmetadata: {name: shop}\n"

func ExampleCompile() {
	ctx := context.Background()
	plan, err := fn.Compile(ctx, []byte(release), fn.Options{Set: map[string]string{"region": "eu"}})
	if err != nil {
		log.Fatal(err)
	}
	out, _, err := plan.Apply(ctx, []byte(account))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(out))
	// Output:
	// apiVersion: v1
	// kind: ServiceAccount
	// metadata:
	//   name: web # ours
	//   labels:
	//     region: eu
}

func ExamplePlan_Processor() {
	ctx := context.Background()
	plan, err := fn.CompileRelease(ctx, schema.Release{Mutations: []schema.Mutation{{
		Type:    schema.JSONPatch,
		Patches: []schema.Operation{{Op: "add", Path: new("/metadata/labels/team"), Value: schema.Value{V: "{{ .values.team }}"}}},
	}}}, fn.Options{Values: map[string]any{"team": "shop"}})
	if err != nil {
		log.Fatal(err)
	}
	list := &framework.ResourceList{Items: []*yaml.RNode{yaml.MustParse(account)}}
	if err := plan.Processor(ctx).Process(list); err != nil {
		log.Fatal(err)
	}
	fmt.Println(list.Items[0].GetLabels())
	// Output: map[team:shop]
}

func compile(t *testing.T, body string, options fn.Options) *fn.Plan {
	plan, err := fn.Compile(t.Context(), []byte(header+body), options)
	require.NoError(t, err)
	return plan
}

func TestAppliesRunSideBySide(t *testing.T) {
	plan := compile(t, `
spec: {gates: [{name: any, scheduled-time: {days: Mon-Sun}}]}
mutations:
- {type: strategicMergePatch, target: {kind: Widget}, from: {kind: ConfigMap, name: patches, path: port}}
- {type: jsonPatch, target: {kind: Widget}, patches: [{op: add, path: /metadata/labels/at, value: "{{ .cluster.name }}"}]}
- {type: celTransform, target: {kind: Widget}, inline: '{"metadata": {"labels": {"own": object.metadata.name}}}'}
`, fn.Options{Cluster: "eu", Supporting: [][]byte{
		[]byte("{apiVersion: release-fn.dev/v1alpha1, kind: Cluster, metadata: {name: eu}}"),
		[]byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: patches}, data: {port: 'spec: {ports: [{a: x, b: z}]}'}}"),
	}})
	const input = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
  spec: {group: example.com, names: {kind: Widget}, versions: [{name: v1, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
    ports: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [%s],
      items: {type: object, properties: {a: {type: string}, b: {type: string}}}}}}}}}}]}}
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: w%d
spec:
  ports:
  - a: x
    b: old
`
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			key := []string{"a", "b"}[i%2] // each input's own CRD says how the list merges
			out, _, err := plan.Apply(t.Context(), fmt.Appendf(nil, input, key, i))
			assert.NoError(t, err)
			assert.Contains(t, string(out), fmt.Sprintf("own: w%d\n", i))
			assert.Contains(t, string(out), "at: eu\n")
			assert.Equal(t, key == "b", strings.Contains(string(out), "b: old"), string(out))
		})
	}
	group.Wait()
}

func TestFilesAreReadOnceFromTheFolder(t *testing.T) {
	dir := t.TempDir()
	const body = "mutations: [{type: strategicMergePatch, from: {kind: File, path: patch.yaml}}]"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "patch.yaml"), []byte("metadata: {labels: {from: file}}"), 0o600))
	list := &framework.ResourceList{Items: []*yaml.RNode{yaml.MustParse(account)}, FunctionConfig: yaml.MustParse(header + body)}
	require.NoError(t, fn.Processor{Dir: dir}.Process(list))
	assert.Equal(t, "file", list.Items[0].GetLabels()["from"])

	plan := compile(t, body, fn.Options{Dir: dir})
	require.NoError(t, os.Remove(filepath.Join(dir, "patch.yaml")))
	out, _, err := plan.Apply(t.Context(), []byte(account))
	require.NoError(t, err)
	assert.Contains(t, string(out), "from: file")

	_, err = fn.Compile(t.Context(), []byte(header+body), fn.Options{Dir: dir})
	require.ErrorAs(t, err, new(fn.Results))
	assert.ErrorContains(t, err, `there is no "patch.yaml"`)
}

func TestGatesSeeTheBlocklistsOfEachInput(t *testing.T) {
	const blocklist = "---\n{apiVersion: release-fn.dev/v1alpha1, kind: Blocklist, metadata: {name: %s}, spec: {blocks: [{name: %[1]s}]}}\n"
	plan := compile(t, "spec: {gates: [{name: calm, blocklist: [freeze]}]}\n"+fmt.Sprintf(blocklist, "other"), fn.Options{Enforce: true})
	_, results, err := plan.Apply(t.Context(), fmt.Appendf([]byte(account), blocklist, "freeze"))
	require.Error(t, err)
	assert.Equal(t, map[string]string{"gate": "calm", "state": "closed"}, results[0].Tags)
	_, _, err = plan.Apply(t.Context(), []byte(account))
	assert.NoError(t, err)
}

func TestResultsWithholdSecrets(t *testing.T) {
	plan := compile(t, "mutations: [{type: jsonPatch, patches: [{op: test, path: /stringData/key, value: other}]}]", fn.Options{})
	out, results, err := plan.Apply(t.Context(), []byte("{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {key: hunter2}}"))
	require.ErrorAs(t, err, new(fn.Results))
	assert.Nil(t, out)
	require.Len(t, results, 1)
	assert.Equal(t, fn.Ref{APIVersion: "v1", Kind: "Secret", Name: "db"}, results[0].Object)
	assert.Equal(t, "/stringData/key", results[0].Field)
	text, _ := json.Marshal(results)
	assert.NotContains(t, string(text), "hunter2")
}

func TestTheContextEndsOneApplyAlone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if ctx.Err() == nil {
			cancel()
			<-r.Context().Done()
		}
	}))
	defer server.Close()
	body := "spec: {gates: [{name: up, url: " + server.URL + "}]}"
	plan := compile(t, body, fn.Options{AllowNetwork: true, Enforce: true})
	for range 2 { // while a gate is asked, and then before the start
		out, _, err := plan.Apply(ctx, []byte(account))
		require.ErrorIs(t, err, context.Canceled)
		assert.Nil(t, out)
	}
	out, _, err := plan.Apply(t.Context(), []byte(account))
	require.NoError(t, err)
	assert.Equal(t, account, string(out))

	_, err = fn.Compile(ctx, []byte(header+body), fn.Options{})
	require.ErrorIs(t, err, context.Canceled)
	list := &framework.ResourceList{Items: []*yaml.RNode{yaml.MustParse(account)}, FunctionConfig: yaml.MustParse(header)}
	assert.ErrorIs(t, fn.Processor{Context: ctx}.Process(list), context.Canceled)
}
