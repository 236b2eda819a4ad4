//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// TestImmutableFieldsAreThoseOfTheServer has diff flag a change exactly where the server refuses the update.
func TestImmutableFieldsAreThoseOfTheServer(t *testing.T) {
	var cases []struct {
		Object string
		// Edits each replace one text in the object by another.
		Edits [][2]string
	}
	require.NoError(t, yaml.UnmarshalStrict([]byte(read(t, "fn/internal/e2e/testdata/immutable.yaml")), &cases))
	server, dir := newAPIServer(t), t.TempDir()
	release := write(t, dir, "release.yaml", "{apiVersion: release-fn.dev/v1alpha1, kind: Release}")
	for _, c := range cases {
		var old tree.Map
		require.NoError(t, yaml.Unmarshal([]byte(c.Object), &old))
		r, found := server.discover(tree.At[string](old, "apiVersion"), tree.At[string](old, "kind"))
		require.True(t, found, c.Object)
		path := r.prefix
		if r.namespaced {
			path += "/namespaces/default"
		}
		path += "/" + r.plural + "/" + tree.At[string](old, "metadata", "name") + "?fieldManager=test&force=true"
		code, reply := server.call(http.MethodPatch, path, []byte(c.Object))
		require.Equal(t, http.StatusCreated, code, string(reply))
		stored := t.TempDir()
		write(t, stored, "old.yaml", c.Object)

		for _, edit := range c.Edits {
			require.Contains(t, c.Object, edit[0])
			edited := strings.ReplaceAll(c.Object, edit[0], edit[1])
			var diff struct{ Summary struct{ Immutable int } }
			output := sh(t, fmt.Sprintf("release-fn diff -o json -r %s --against %s %s", release, stored, write(t, dir, "new.yaml", edited)))
			require.NoError(t, json.Unmarshal([]byte(output), &diff))
			code, reply := server.call(http.MethodPatch, path+"&dryRun=All", []byte(edited))
			assert.Equal(t, code != http.StatusOK, diff.Summary.Immutable > 0, "%s %v: %.400s", old["kind"], edit, reply)
		}
	}
}
