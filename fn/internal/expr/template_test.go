package expr_test

import (
	"strings"
	"testing"
	"text/template"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

var names = []string{"cluster", "object"}

// FuzzTemplate checks that rewriting a template does not change what it prints
// where nothing is missing, and that no printed value leaves its scalar.
func FuzzTemplate(f *testing.F) {
	f.Add(`a: {{ .cluster.name }}`, "x\"\nb: 'y' # z")
	f.Add(`{{ range $i, $e := .object.list }}{{ $i }}={{ $e | printf "%q" }} {{ end }}`, "{a: b}")
	f.Add(`{{ define "t" }}{{ .name }}{{ end }}{{ with .cluster }}{{ template "t" . }}{{ else }}-{{ end }}`, "- a")
	f.Add(`{{ if and (eq .object.n 3) (index .cluster "name") }}{{ len $.object.list }}{{ end }}{{/* c */}}`, "*a")
	f.Fuzz(func(t *testing.T, text, value string) {
		if !utf8.ValidString(text) || !utf8.ValidString(value) || strings.ContainsAny(value, "\U0010FFFC\U0010FFFD") {
			return
		}
		context := tree.Map{"cluster": tree.Map{"name": value}, "object": tree.Map{"n": int64(3), "list": []any{value, "b"}}}
		requireContained(t, context, value)

		parsed, fault := expr.ParseTemplate(text, names)
		if fault != nil {
			return
		}
		out, fault := parsed.Execute(context)
		if fault != nil {
			return
		}
		_, _ = out.Documents(kube.Shape{}, nil) // it need not be YAML, but must not panic
		plain, err := template.New("").Option("missingkey=error").Parse(text)
		var want strings.Builder
		if err == nil && plain.Execute(&want, context) == nil && isComparable(want.String()) {
			require.Equal(t, want.String(), out.String())
		}
	})
}

// isComparable leaves out what we print otherwise on purpose: nothing for nil, digits for a float, and valid UTF-8.
func isComparable(text string) bool {
	return utf8.ValidString(text) && !strings.Contains(text, "<n") && !strings.Contains(text, "e+") && !strings.Contains(text, "e-")
}

func requireContained(t *testing.T, context tree.Map, value string) {
	parsed, fault := expr.ParseTemplate("a: x{{ .cluster.name }}\nb: ['{{ .cluster.name }}', \"{{ .cluster.name }}\"]\n", names)
	require.Nil(t, fault)
	out, fault := parsed.Execute(context)
	require.Nil(t, fault)
	docs, fault := out.Documents(kube.Shape{}, nil)
	require.Nil(t, fault)
	require.Equal(t, []any{tree.Map{"a": "x" + value, "b": []any{value, value}}}, docs)
}
