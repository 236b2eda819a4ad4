package fn_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/release-fn/release-fn/fn"
)

const (
	account = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: web # ours\n"
	release = `
apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata: {name: shop}
mutations:
- type: jsonPatch
  target: {name: web}
  patches:
  - {op: add, path: /metadata/labels/region, value: "{{ .cluster.region }}"}
`
)

func ExampleProcessor() {
	list := &framework.ResourceList{Items: []*yaml.RNode{yaml.MustParse(account)}, FunctionConfig: yaml.MustParse(release)}
	if err := (fn.Processor{Set: map[string]string{"region": "eu"}}).Process(list); err != nil {
		fmt.Println(err)
	}
	fmt.Println(kio.ByteWriter{Writer: os.Stdout}.Write(list.Items))
	// Output:
	// apiVersion: v1
	// kind: ServiceAccount
	// metadata:
	//   name: web # ours
	//   labels:
	//     region: eu
	// <nil>
}

func TestAFailureLeavesTheItemsAndGivesResults(t *testing.T) {
	list := &framework.ResourceList{
		Items:          []*yaml.RNode{yaml.MustParse(account)},
		FunctionConfig: yaml.MustParse(strings.Replace(release, "op: add", "op: replace", 1)),
	}
	require.ErrorContains(t, fn.Processor{}.Process(list), "use add to create a key")
	assert.Equal(t, account, list.Items[0].MustString())
	require.Len(t, list.Results, 1)
	assert.Equal(t, framework.Error, list.Results[0].Severity)
	assert.Equal(t, "web", list.Results[0].ResourceRef.Name)
	assert.Equal(t, "/metadata/labels/region", list.Results[0].Field.Path)
}
