package patch_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/patch"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
)

// editFile does an operation, written "op path value" or "op from path", in a file that an object holds.
func editFile(t *testing.T, kind, field, text, operation string) string {
	words := append(strings.SplitN(operation, " ", 3), "")
	path := func(text string) tree.Path {
		parsed, err := tree.ParsePath("/" + field + "/f" + text)
		require.NoError(t, err)
		return parsed
	}
	op := patch.Operation{Op: words[0], Path: path(words[1]), Value: func(*kube.Type, any) any { return treetest.Value(t, words[2]) }}
	if op.Op == "move" || op.Op == "copy" {
		op.From, op.Path = op.Path, path(words[2])
	}
	patcher := patch.Patcher{Value: tree.Map{field: tree.Map{"f": text}}}
	patcher.Type, _ = kube.ForKind("v1", kind)
	require.Nil(t, patcher.Edit(op), "%s in\n%s", operation, text)
	return tree.At[string](patcher.Value, field, "f")
}

func TestEmbeddedDocumentsStayAsWritten(t *testing.T) {
	const odd = "  on: yes\n  010: 010\n  1.10: 1.10\n  null: ~\n  big: 123456789012345678901234567890\n  inf: .inf\n  day: 2027-01-02\n" +
		"  ref: !Ref x\n  py: !!python/name:a.b ''\n  att: !GetAtt [a, b]\n  if: !If\n    - c\n  sub: !Sub |\n    x\n  none:\n  q: 'x'\n  l: [\"a\", b]\n"
	for _, c := range []struct{ text, operation, want string }{
		{"a:\n" + odd, "add /b 1", "a:\n" + odd + "b: 1\n"},
		{"a:\n" + odd, "copy /a /b", "a:\n" + odd + "b:\n" + odd},
		{"a:\n" + odd + "z: 1\n", "move /a /b", "z: 1\nb:\n" + odd},
		{"a: &a\n" + odd + "b: *a\n", "add /b/z 1", "a: &a\n" + odd + "b:\n" + odd + "  z: 1\n"},
		{"a: &a\n  k: {on: 1.0}\nb:\n  <<: *a\n", "add /b/k/z 1", "a: &a\n  k: {on: 1.0}\nb:\n  <<: *a\n  k: {on: 1.0, z: 1}\n"},
		{"a: &a !secret k\nb: *a\n", "replace /a x", "a: &a x\nb: !secret k\n"},
		{"010: a\n8: b\n", "replace /010 c", "010: c\n8: b\n"},
		{"~: a\nnull: b\n", "remove /null", "~: a\n"},
		{"on: a\nyes: b\n", "move /on /n", "yes: b\n\"n\": a\n"},
		{"a: 1.10\nb: 1\n", "move /a /b", "b: 1.10\n"},
		{"a: !Ref x\n", "replace /a x", "a: x\n"},
		{"a: !Ref x\n", "test /a x", "a: !Ref x\n"},
		{"a: !Sub |\n  {\"k\": 1}\n", "replace /a/k 2", "a: !Sub |\n  {\"k\": 2}\n"},
		{"a:\n  # above\n  b: 1 # beside\n  c:\n  # first\n  - d: 1\n    e: 2\nz: 1\n", "move /a /m", "z: 1\nm:\n  # above\n  b: 1 # beside\n  c:\n  # first\n  - d: 1\n    e: 2\n"},
		{"a: 1.0\n", "replace /a 1", "a: 1.0\n"},
		{"l: [!Ref a, !Sub a]\n", "remove /l/0", "l: [!Sub a]\n"},
		{"- {ip: 10.0.0.1, v: 1.10}\n", "add /[ip=10.0.0.1,v=1.10]/k 1", "- {ip: 10.0.0.1, v: 1.10, k: 1}\n"},
		{"a: 1\r\nb: on\r\n", "copy /b /c", "a: 1\r\nb: on\r\nc: on\r\n"},
		{"%YAML 1.1\n---\na: 1\n...\n", "replace /a 2", "%YAML 1.1\n---\na: 2\n...\n"},
		{"# c\na: 1\n", "remove /a", "# c\n{}\n"},
		{`{"p": {"id": 12345678901234567890123, "w": 1.0}, "u": "\/"}`, "copy /p /q",
			`{"p": {"id": 12345678901234567890123, "w": 1.0}, "u": "\/", "q": {"id": 12345678901234567890123, "w": 1.0}}`},
		{"", "add /a 1", "a: 1\n"},
		{"# c", "add /- 1", "# c\n- 1\n"},
	} {
		assert.Equal(t, c.want, editFile(t, "ConfigMap", "data", c.text, c.operation), c.operation)
		text, want := base64.StdEncoding.EncodeToString([]byte(c.text)), base64.StdEncoding.EncodeToString([]byte(c.want))
		assert.Equal(t, want, editFile(t, "Secret", "data", text, c.operation), c.operation)
		assert.Equal(t, want, editFile(t, "ConfigMap", "binaryData", text, c.operation), c.operation)
	}
}
