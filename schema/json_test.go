package schema_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/release-fn/release-fn/schema"
)

// controllerField is a line that only convoy's controller reads. Unmarshal refuses it, as Marshal would lose it.
var controllerField = regexp.MustCompile(`(?m)^  syncPolicy: .*$`)

func TestEveryExampleGoesThroughJSONAndYAML(t *testing.T) {
	kinds := map[string]any{
		"Release": schema.Release{}, "GatedRelease": schema.Release{}, "Cluster": schema.Cluster{}, "MutationSet": schema.MutationSet{},
		"Gate": schema.GateObject{}, "GateSet": schema.GateSet{}, "Blocklist": schema.Blocklist{},
	}
	kindLine, checked := regexp.MustCompile(`(?m)^kind: (\w+)$`), 0
	check := func(name, doc string, kind reflect.Type) {
		first, viaJSON, viaYAML := reflect.New(kind).Interface(), reflect.New(kind).Interface(), reflect.New(kind).Interface()
		require.NoError(t, yaml.Unmarshal([]byte(controllerField.ReplaceAllString(doc, "")), first), name)
		text, err := json.Marshal(first)
		require.NoError(t, err, name)
		require.NoError(t, json.Unmarshal(text, viaJSON), name)
		assert.Equal(t, first, viaJSON, name)
		text, err = yaml.Marshal(first)
		require.NoError(t, err, name)
		require.NoError(t, yaml.Unmarshal(text, viaYAML), name)
		assert.Equal(t, first, viaYAML, name)
		checked++
	}
	for _, root := range []string{"../examples", "../testdata/cases"} {
		require.NoError(t, filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(name) // nothing, for a folder
			for doc := range strings.SplitSeq(string(data), "\n---\n") {
				kind := kindLine.FindStringSubmatch(doc)
				if kind != nil && kinds[kind[1]] != nil && strings.HasSuffix(name, ".yaml") {
					check(name, doc, reflect.TypeOf(kinds[kind[1]]))
				}
			}
			return err
		}))
	}
	assert.Greater(t, checked, 40)
}

func TestMarshalWritesWhatWasGiven(t *testing.T) {
	const text = `{"apiVersion":"release-fn.dev/v1alpha1","kind":"Release",
		"spec":{"values":{"a":null,"big":9007199254740993},"gates":[{"age":"90m","since":"2027-03-01"},{"age":"0s","since":"2027-03-01T00:00:00Z"}],
			"source":{"git":{"uri":"u"}}},
		"mutations":[
			{"type":"jsonPatch","target":{},"template":false,"patches":[{"op":"add","path":"","value":null},{"op":"remove","path":"/a","was":0}]},
			{"type":"syncWave","waveStrategy":{"wave":0}}]}`
	var release schema.Release
	require.NoError(t, json.Unmarshal([]byte(text), &release))
	written, err := json.Marshal(release)
	require.NoError(t, err)
	assert.JSONEq(t, text, string(written))
	assert.Contains(t, string(written), "9007199254740993")

	written, err = json.Marshal([]any{schema.Gate{Age: schema.Duration{Duration: time.Hour}}, schema.Operation{Op: "add", Value: schema.Value{V: 1}}})
	require.NoError(t, err)
	assert.JSONEq(t, `[{"age":"1h0m0s"},{"op":"add","value":1}]`, string(written))
}

func TestUnmarshalIsStrict(t *testing.T) {
	mutation := schema.Mutation{Name: "kept"}
	err := yaml.Unmarshal([]byte("{name: 1, tagret: {}, waveStrategy: {}}"), &mutation)
	require.ErrorContains(t, err, `/tagret: unknown field; did you mean "target"?`)
	require.ErrorContains(t, err, "/name: must be a string")
	require.ErrorContains(t, err, `/waveStrategy: "wave" is required`)
	assert.Equal(t, schema.Mutation{Name: "kept"}, mutation)
}
