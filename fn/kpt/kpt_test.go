package kpt_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	sdk "github.com/kptdev/krm-functions-sdk/go/fn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn"
	"github.com/release-fn/release-fn/fn/kpt"
)

const (
	input = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: web # ours
`
	header = "apiVersion: release-fn.dev/v1alpha1, kind: Release, metadata: {name: shop}"
)

func ExampleProcessor() {
	ctx := context.Background()
	plan, err := fn.Compile(ctx, []byte(`
apiVersion: release-fn.dev/v1alpha1
kind: Release
mutations:
- type: jsonPatch
  patches:
  - {op: add, path: /metadata/labels/team, value: shop}
`), fn.Options{})
	if err != nil {
		log.Fatal(err)
	}
	// A function's main would pass the processor to sdk.AsMain.
	out, err := sdk.Run(kpt.Processor(plan.Processor(ctx)), []byte(input))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(out))
	// Output:
	// apiVersion: config.kubernetes.io/v1
	// kind: ResourceList
	// items:
	// - apiVersion: v1
	//   kind: ServiceAccount
	//   metadata:
	//     name: web # ours
	//     labels:
	//       team: shop
}

func TestAFailureLeavesTheItemsAndGivesResults(t *testing.T) {
	list, err := sdk.ParseResourceList([]byte(input + "functionConfig: {" + header + ", mutations: [{type: jsonPatch, patches: [{op: remove, path: /secrets}]}]}"))
	require.NoError(t, err)
	before := list.Items.String()
	ok, err := kpt.Processor(fn.Processor{}).Process(list)
	require.NoError(t, err)
	assert.False(t, ok)
	assert.Equal(t, before, list.Items.String())
	require.Len(t, list.Results, 1)
	assert.Equal(t, sdk.Error, list.Results[0].Severity)
	assert.Equal(t, "web", list.Results[0].ResourceRef.Name)
	assert.Equal(t, "/secrets", list.Results[0].Field.Path)
}

func TestAPlanMustBeRepeatableInAPackage(t *testing.T) {
	plan, err := fn.Compile(t.Context(), []byte("{"+header+", mutations: [{type: jsonPatch, patches: [{op: add, path: /secrets/-, value: {name: a}, createParents: true}]}]}"), fn.Options{})
	require.NoError(t, err)
	processor := kpt.Processor(plan.Processor(t.Context()))
	out, err := sdk.Run(processor, []byte(input+"- {apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: shop}}\n"))
	require.Error(t, err)
	assert.Contains(t, string(out), "spec.inPlace")
	_, err = sdk.Run(processor, []byte(input))
	assert.NoError(t, err)
}
