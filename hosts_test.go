package main

import (
	"os/exec"
	"strings"
	"testing"

	sdk "github.com/kptdev/krm-functions-sdk/go/fn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

func kustomize(dir string) (string, error) {
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionLegacy // as the program has it
	options.PluginConfig = types.EnabledPluginConfig(types.BploUseStaticallyLinked)
	options.PluginConfig.FnpLoadingOptions.EnableExec = true
	resources, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), dir)
	if err != nil {
		return "", err
	}
	out, err := resources.AsYaml()
	return string(out), err
}

func TestUnderKustomizeWithPrefixNamespaceAndGeneratedSource(t *testing.T) {
	got, err := kustomize("testdata/kustomize")
	require.NoError(t, err)
	assert.Equal(t, read(t, "testdata/kustomize/expected.yaml"), got)
}

func TestKptsSDKReadsItemsAndResults(t *testing.T) {
	input := read(t, "testdata/resourcelist.yaml")
	run := func(input string) (*sdk.ResourceList, error) {
		cmd := exec.Command("release-fn")
		cmd.Stdin = strings.NewReader(input)
		out, runErr := cmd.Output()
		list, err := sdk.ParseResourceList(out)
		require.NoError(t, err)
		return list, runErr
	}

	list, err := run(input)
	require.NoError(t, err)
	replicas, _, _ := list.Items[0].NestedInt64("spec", "replicas")
	assert.EqualValues(t, 3, replicas)
	assert.Equal(t, "web.yaml", list.Items[0].PathAnnotation())

	list, err = run(strings.Replace(input, "/spec/replicas", "/spec/replica", 1))
	require.Error(t, err)
	require.Len(t, list.Results, 2)
	assert.Equal(t, "from an earlier function", list.Results[0].Message)
	failure := list.Results[1]
	assert.Equal(t, sdk.Error, failure.Severity)
	assert.Equal(t, "web", failure.ResourceRef.Name)
	assert.Equal(t, "/spec/replica", failure.Field.Path)
	assert.Equal(t, "web.yaml", failure.File.Path)
}
