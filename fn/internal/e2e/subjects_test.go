//go:build e2e

package e2e

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// subject is an object that the server accepts, ready to be edited.
type subject struct {
	kind     string
	json     []byte
	yaml     string
	entries  []entry
	resource resource
	// crd is the JSON of a custom resource's CRD.
	crd string
}

// objectsUnder reads the objects in the YAML files under a folder.
func objectsUnder(t *testing.T, dir string) (objects []tree.Map) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".yaml" {
			return err
		}
		documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(read(t, path))))
		for {
			document, err := documents.Read()
			if errors.Is(err, io.EOF) {
				return nil
			}
			require.NoError(t, err, path)
			var object tree.Map
			require.NoError(t, utilyaml.Unmarshal(document, &object), path)
			if object["kind"] != nil {
				objects = append(objects, object)
			}
		}
	}))
	return objects
}

// kindKey is an apiVersion and a kind.
type kindKey struct{ apiVersion, kind string }

func kindOf(object tree.Map) kindKey {
	return kindKey{tree.At[string](object, "apiVersion"), tree.At[string](object, "kind")}
}

// defineKinds stores the CRDs that some object needs. It returns each served
// version as a CRD of its own, without descriptions, which is quicker to read.
func defineKinds(t *testing.T, server *apiServer, objects []tree.Map) map[kindKey]string {
	t.Helper()
	used, stored, crds := map[kindKey]bool{}, map[string]bool{}, map[kindKey]string{}
	for _, object := range objects {
		used[kindOf(object)] = true
	}
	for _, crd := range objects {
		name := tree.At[string](crd, "metadata", "name")
		if crd["kind"] != "CustomResourceDefinition" || stored[name] {
			continue
		}
		for _, version := range tree.At[[]any](crd, "spec", "versions") {
			apiVersion := tree.At[string](crd, "spec", "group") + "/" + tree.At[string](version, "name")
			key := kindKey{apiVersion, tree.At[string](crd, "spec", "names", "kind")}
			if !used[key] || !tree.At[bool](version, "served") {
				continue
			}
			if !stored[name] {
				server.define(t, crd)
				stored[name] = true
			}
			crds[key] = tree.JSON(tree.With(crd, []any{withoutDescriptions(version)}, "spec", "versions"))
		}
	}
	for key := range crds {
		require.Eventually(t, func() bool {
			_, found := server.discover(key.apiVersion, key.kind)
			return found
		}, time.Minute, 50*time.Millisecond, "%v is not served", key)
	}
	return crds
}

// withoutDescriptions copies a schema. A property named description is a map, and stays, as does a default.
func withoutDescriptions(v any) any {
	schema, isMap := v.(tree.Map)
	if !isMap {
		return v
	}
	out := tree.Map{}
	for key, child := range schema {
		_, isText := child.(string)
		if key == "default" {
			out[key] = child
		} else if key != "description" || !isText {
			out[key] = withoutDescriptions(child)
		}
	}
	return out
}

// loadSubjects reads our own objects, all of which the server must accept, and
// those in further folders. Of these it leaves out what the server does not
// know or accept. CRDs serve as schemas only.
func loadSubjects(t *testing.T, server *apiServer, folders []string) (builtIn, custom []*subject) {
	t.Helper()
	objects := objectsUnder(t, "fn/internal/e2e/testdata/valid")
	own := len(objects)
	for _, folder := range folders {
		objects = append(objects, objectsUnder(t, folder)...)
	}
	crds := defineKinds(t, server, objects)
	leftOut := map[string]int{}
	for i, object := range objects {
		key := kindOf(object)
		if key.kind == "CustomResourceDefinition" {
			continue
		}
		s := &subject{kind: key.kind, json: []byte(tree.JSON(object)), entries: entriesOf(object, nil), crd: crds[key]}
		result, message := undecided, "the server lacks this kind"
		r, found := server.discover(key.apiVersion, key.kind)
		if found {
			result, message = server.judge(r, s.json)
		}
		if result != accepted {
			require.GreaterOrEqual(t, i, own, "%s %s: %s", key.kind, tree.At[string](object, "metadata", "name"), message)
			leftOut[key.kind]++
			continue
		}
		text, err := yaml.JSONToYAML(s.json)
		require.NoError(t, err)
		s.resource, s.yaml = r, string(text)
		if s.crd == "" {
			builtIn = append(builtIn, s)
		} else {
			custom = append(custom, s)
		}
	}
	t.Logf("objects: %d of built-in kinds, %d custom resources; left out: %v", len(builtIn), len(custom), leftOut)
	return builtIn, custom
}
