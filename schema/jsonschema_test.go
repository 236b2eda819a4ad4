package schema_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/yaml"

	"github.com/release-fn/release-fn/schema"
)

func validate(t *testing.T, release string) error {
	compiled, err := jsonschema.NewCompiler().Compile("release.schema.json")
	require.NoError(t, err)
	var v any
	require.NoError(t, yaml.Unmarshal([]byte(release), &v))
	return compiled.Validate(v)
}

func TestEveryExampleFitsTheSchema(t *testing.T) {
	isRelease, checked := regexp.MustCompile(`(?m)^kind: (Gated)?Release$`), 0
	for _, root := range []string{"../examples", "../testdata/cases"} {
		require.NoError(t, filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(name) // nothing, for a folder
			for doc := range strings.SplitSeq(string(data), "\n---\n") {
				if isRelease.MatchString(doc) && strings.HasSuffix(name, ".yaml") {
					assert.NoError(t, validate(t, doc), name)
					checked++
				}
			}
			return err
		}))
	}
	assert.Greater(t, checked, 40)
}

func TestTheSchemaRefusesMistakes(t *testing.T) {
	for _, mistake := range []string{
		"mutation: []", "spec: {gate: []}", "spec: {source: {git: {}}}", "spec: {gates: [{age: 1d}]}",
		"mutations: [{name: a}]", "mutations: [{type: jsonpatch}]", "mutations: [{type: syncWave, target: {exclude: [{names: a}]}}]",
	} {
		assert.Error(t, validate(t, "apiVersion: release-fn.dev/v1alpha1\nkind: Release\n"+mistake), mistake)
	}
	assert.NotContains(t, schema.JSONSchema(), `"description": ""`)
}

func TestKyamlReadsTheFunctionDefinition(t *testing.T) {
	data, err := os.ReadFile("function-definition.yaml")
	require.NoError(t, err)
	var definition framework.KRMFunctionDefinition
	require.NoError(t, yaml.Unmarshal(data, &definition))
	assert.Contains(t, definition.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties, "mutations")
}
