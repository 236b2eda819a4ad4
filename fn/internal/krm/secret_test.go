package krm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
)

func TestSecretsAreFoundWhereverTheyAreNested(t *testing.T) {
	object := treetest.Value(t, `
objects:
- kind: Secret
  metadata: {name: s, annotations: {copy: '{"data": {"a": "hunter2"}}', owner: payments}}
  stringData: {a: hunter2}
document: "size: 1\ninner: {kind: Secret, data: {a: hunter2}}"
template: "kind: Secret\n{{ if .x }}: [\ndata: hunter2"
ref: {kind: Secret, name: tls}
`)
	shown, withheld := krm.Withhold(object)
	assert.True(t, withheld)
	assert.NotContains(t, tree.JSON(shown), "hunter2")
	assert.Contains(t, tree.JSON(shown), "payments")
	assert.Contains(t, tree.JSON(object), `"stringData":{"a":"hunter2"}`, "the object was changed in place")
	for text, want := range map[string]bool{
		"/objects/[metadata.name=s]/stringData/new": true,
		"/objects/0/metadata/annotations/copy/data": true,
		"/objects/0/metadata/annotations/owner":     false,
		"/document":                                 true,
		"/document/inner/data/a":                    true,
		"/document/size":                            false,
		"/template":                                 true,
		"/ref/name":                                 false,
	} {
		path, err := tree.ParsePath(text)
		require.NoError(t, err)
		assert.Equal(t, want, krm.IsSecretAt(object, path), text)
	}
}
