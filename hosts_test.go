package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	sdk "github.com/kptdev/krm-functions-sdk/go/fn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"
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

func TestTheArgoCDPluginsCommand(t *testing.T) {
	var plugin struct {
		Spec struct {
			Discover any
			Generate struct{ Command, Args []string }
		}
	}
	require.NoError(t, yaml.Unmarshal([]byte(read(t, "examples/argocd/plugin.yaml")), &plugin))
	words := slices.Concat(plugin.Spec.Generate.Command, plugin.Spec.Generate.Args)
	assert.Nil(t, plugin.Spec.Discover, "it would claim every application that has a release.yaml")
	for want, parameters := range map[string][]string{
		"replicas: 2": nil,
		"replicas: 5": {"PARAM_CLUSTER=production"},
		"replicas: 7": {"PARAM_CLUSTER=production", "PARAM_SET_0=note=a b; $(exit 1)", "PARAM_SET_1=replicas=7"},
	} {
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir, cmd.Env = "examples/argocd/app", append(cmd.Environ(), parameters...)
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, string(out))
		assert.Contains(t, string(out), want)
		assert.Contains(t, string(out), `argocd.argoproj.io/sync-wave: "1"`)
	}
}

func TestTheKptExampleCanBeRenderedAgain(t *testing.T) {
	list := &sdk.ResourceList{}
	var err error
	list.Items, err = sdk.ParseKubeObjects([]byte(read(t, "Kptfile") + "---\n" + read(t, "examples/kpt/web.yaml") + "---\n" + read(t, "examples/kpt/release.yaml")))
	require.NoError(t, err)
	list.FunctionConfig = list.Items[len(list.Items)-1]
	input, err := list.ToYAML()
	require.NoError(t, err)
	once := releaseFn(t, string(input))
	assert.Contains(t, once, "--region=eu-west-1")
	assert.Equal(t, once, releaseFn(t, once))
}
