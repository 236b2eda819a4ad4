package manifest_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
)

// kubectlReads returns the objects that kubectl finds in a stream.
func kubectlReads(text string) ([]any, error) {
	decoder := kubeyaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096)
	var values []any
	for {
		var v any
		if err := decoder.Decode(&v); errors.Is(err, io.EOF) {
			return flatten(values), nil
		} else if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
}

// randomObject returns the text of an object with a name.
func randomObject(r treetest.Random, name string, isJSON bool) string {
	if isJSON {
		return fmt.Sprintf(treetest.Pick(r,
			`{"name": %q}`, `{"name":%q,"url":"a\/b \\/ \ud83d\ude00 \ud83d"}`, "\t{\n\t\"name\":\t%q\n}\t",
			"{\"name\"\n: %q, \"rare\": \"\u0085\u2028\x7f\"}", `{"kind": "List", "items": [{"name": %q, "a": "\/"}]}`,
			`{"name": %q, "`+strings.Repeat("k", 1100)+`": 1.5}`), name) + "\n"
	}
	return fmt.Sprintf(treetest.Pick(r,
		"name: %s\n", "# c\nname: %s # d\n", "{name: %s}\n", "name: %s\ntext: |\n  a\n", "name: %s\ntext: |+\n  a\n\n",
		"name: %s\ntext: >-\n  a\n  b\n", "kind: List\nitems:\n- name: %s\n  text: |\n    a\n"), name)
}

// randomFile returns a file of any accepted form, and the objects that it holds.
func randomFile(t *testing.T, r treetest.Random, prefix string) (file manifest.File, objects []any) {
	text, lastWasJSON := treetest.Pick(r, "", "", "", "\n", "# head\n---\n", "---\n", "%YAML 1.1\n---\n", "...\n"), false
	for i := range r.IntN(4) {
		isJSON := r.IntN(2) == 0
		object := randomObject(r, fmt.Sprint(prefix, i), isJSON)
		read, err := kubectlReads(object)
		require.NoError(t, err, object)
		objects = append(objects, read...)
		switch {
		case i == 0, isJSON && lastWasJSON && r.IntN(2) == 0:
		case object[0] == '{' && r.IntN(3) == 0:
			text += "--- "
		default:
			text += treetest.Pick(r, "---\n", "---\n", "--- # c\n", "...\n", "... # c\n---\n", "...\n%YAML 1.1\n---\n", "---\n# c\n---\n", "---\n...\n", "---\n\ufeff")
		}
		text, lastWasJSON = text+object, isJSON
	}
	text += treetest.Pick(r, "", "", "", "...\n", "---\n", "# end\n", "...\n# end\n")
	if r.IntN(3) == 0 && !strings.HasSuffix(text, "\n\n") {
		text = strings.TrimSuffix(text, "\n")
	}
	if r.IntN(4) == 0 {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	file, err := manifest.Read(prefix, strings.NewReader(treetest.Pick(r, "", "", "\ufeff")+text))
	require.NoError(t, err)
	return file, objects
}

func TestKubectlReadsJoinedFilesAsTheSameObjects(t *testing.T) {
	r := treetest.New(4)
	for range 1500 {
		var files []manifest.File
		var objects []any
		for i := range 1 + r.IntN(3) {
			file, held := randomFile(t, r, fmt.Sprintf("f%d-", i))
			files, objects = append(files, file), append(objects, held...)
		}
		stream := manifest.Cut(files...)
		got, err := kubectlReads(stream.Text(nil))
		require.NoError(t, err, "%q\nbecame\n%q", files, stream.Text(nil))
		require.Equal(t, objects, got, "%q\nbecame\n%q", files, stream.Text(nil))
		if read, err := kubectlReads(files[0].Text); len(files) == 1 && err == nil && tree.Equal(read, objects) && len(objects) > 0 && !strings.Contains(files[0].Text, "\ufeff") {
			require.Equal(t, files[0].Text, stream.Text(nil))
		}

		var want []any
		edits := make([]manifest.Edit, len(stream.Items))
		for i, item := range stream.Items {
			doc, err := item.Parse()
			require.NoError(t, err, "%q", files)
			if doc.Value == nil {
				continue
			}
			switch object := objects[0].(tree.Map); r.IntN(3) {
			case 0:
				edits[i].Remove = true
			case 1:
				edits[i].Text, _ = doc.Rewrite(tree.With(doc.Value.(tree.Map), "a/b\n", "added"))
				want = append(want, tree.With(object, "a/b\n", "added"))
			default:
				want = append(want, object)
			}
			objects = objects[1:]
		}
		got, err = kubectlReads(stream.Text(edits))
		require.NoError(t, err, "%q\nbecame\n%q", files, stream.Text(edits))
		require.Equal(t, want, got, "%q\nbecame\n%q", files, stream.Text(edits))
	}
}
