package manifest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
)

func TestScalarsMeanWhatTheyMeanToKubernetes(t *testing.T) {
	for scalar := range strings.FieldsSeq(`yes No y OFF oN ~ null 0440 0o17 0x1F 0b11 -0b11 08 1_000 +1 -0 1e3 1E+3 1.0 1.10 .5 -.5 1. ._5
		9223372036854775807 1e400 0x1p-2 12:30 2027-01-02 2027-01-02T03:04:05Z = 1.2.3 500m e10 - . "1" 'yes'`) {
		for _, form := range []string{"a: [%s]", "%s: a"} {
			text := fmt.Sprintf(form, scalar)
			want, wantErr := treetest.Read(text)
			doc, err := manifest.Item{Text: text}.Parse()
			if assert.Equal(t, wantErr != nil, err != nil, "%s: %v, %v", text, wantErr, err) && err == nil {
				assert.Equal(t, want, doc.Value, text)
			}
		}
	}
}

func TestByteOrderMarks(t *testing.T) {
	const text = "a: é\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for _, saved := range []string{text, "\ufeff" + text, utf16} {
		file, err := manifest.Read("f", strings.NewReader(saved))
		require.NoError(t, err)
		assert.Equal(t, text, file.Text)
	}
}

func TestBadInputIsNamed(t *testing.T) {
	bomb := "a0: &a0 [0123456789]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"kind: A\nmetadata: {name: b}\nc: {d: 1, d: 2}": `f:3: A/b: /c: the key "d" is given twice`,
		`{"a": 1, "a": 2}`:                    `the key "a" is given twice`,
		"a: 1\n---\nb: caf\xe9":               "f:3: this is not UTF-8",
		"a: &a [*a]":                          "refers to the value that holds it",
		"```yaml\na: 1\n```\n":                "Markdown code block",
		"a: 1\nb:\u00a02\nc: 3\n":             "f:2: invalid YAML: a no-break space",
		"a: .inf":                             "no infinity",
		"a: {{ b }}":                          "put it in quotes",
		"a: 1\n<<<<<<< HEAD\nb: 2\n=======\n": "merge conflict",
		bomb:                                  string(report.ErrAliases),
		strings.Repeat("---\n", report.MaxItems+2):          string(report.ErrItems),
		"a: [" + strings.Repeat("1,", report.MaxValues+1):   string(report.ErrValues),
		strings.Repeat("[", 501) + strings.Repeat("]", 501): string(report.ErrDepth),
		"a: " + strings.Repeat("[", 20000):                  string(report.ErrDepth),
		"items: [" + strings.Repeat("x", report.MaxObject):  string(report.ErrObject),
	} {
		_, err := manifest.Documents(manifest.File{Name: "f", Text: text})
		assert.ErrorContains(t, err, want)
	}
}

var streams = []string{
	"# head\n%YAML 1.1\n--- # one\na: 1\n...\n# between\n---\n\n---\nb: 2\n... # end\nc: 3",
	"a: |+\n  x\n\n---\n# c\nb:\n- 1\n- d:\n---\nc: &x 1\n---\nd: *x\n---\ne: 'f\n---\ng: h'\n---\ni: 1\n",
	"--- {a: 1}\r\n---\r\nb: |\r\n  ---x\r\n",
	"kind: List\nitems: # all\n\n  # first\n  - a: |\n      - b\n\n  # second\n  -\n    c: 1\n# after\nmetadata: {}\n",
	"items:\n- a: \"one\n- two\"\n- &b b\n- *b\nkind: List\n",
	"a: \"\nitems:\n- x\n\"\nkind: List\n",
	"{\"items\": [\n {\"a\": 1} ,\n {\"b\": 2}\n], \"kind\": \"List\"}\n{\"c\": 3}{\"d\": 4}",
}

// valuesOf returns each document's value, or the members of those that are lists.
func valuesOf(s *manifest.Stream) (values []any, err error) {
	for _, item := range s.Items {
		doc, err := item.Parse()
		if err != nil {
			return nil, err
		}
		values = append(values, flatten([]any{doc.Value})...)
	}
	return values, nil
}

func flatten(values []any) (flat []any) {
	for _, v := range values {
		if manifest.IsList(v) {
			flat = append(flat, flatten(tree.At[[]any](v, "items"))...)
		} else if v != nil {
			flat = append(flat, v)
		}
	}
	return flat
}

// requireParseEachAgrees compares the values, errors and positions that the two ways of parsing give.
func requireParseEachAgrees(t *testing.T, items []manifest.Item) {
	i := 0
	for got, gotErr := range manifest.ParseEach(items) {
		want, wantErr := items[i].Parse()
		require.Equal(t, fmt.Sprint(wantErr), fmt.Sprint(gotErr))
		i++
		if wantErr == nil && !tree.IsScalar(want.Value) && tree.Fits(want.Value, 1<<16, 100) {
			require.Equal(t, want.Value, got.Value)
			wantText, _ := want.Rewrite(treetest.New(1).Edit(want.Value))
			gotText, _ := got.Rewrite(treetest.New(1).Edit(got.Value))
			require.Equal(t, wantText, gotText)
		}
	}
}

// FuzzCut checks that cutting loses no byte, changes no value, and lets any one item be removed.
func FuzzCut(f *testing.F) {
	for i, text := range streams {
		f.Add(text, uint(i))
	}
	f.Fuzz(func(t *testing.T, text string, n uint) {
		file := manifest.File{Text: text}
		cut := manifest.Cut(file)
		if !strings.Contains(text, "\ufeff") {
			require.Equal(t, text, cut.Source(nil))
		}
		requireParseEachAgrees(t, cut.Items)
		want, wholeErr := valuesOf(manifest.Whole(file))
		got, err := valuesOf(cut)
		if e, ok := errors.AsType[*manifest.Error](err); wholeErr != nil || ok && e.Entangled || len(cut.Items) == 0 {
			return
		}
		require.NoError(t, err)
		require.Equal(t, want, got)

		edits := make([]manifest.Edit, len(cut.Items))
		edits[n%uint(len(edits))].Remove = true
		doc, _ := cut.Items[n%uint(len(edits))].Parse()
		rest, err := valuesOf(manifest.Whole(manifest.File{Text: cut.Text(edits)}))
		require.NoError(t, err, "%q", cut.Text(edits))
		require.Len(t, rest, len(want)-len(flatten([]any{doc.Value})), "%q", cut.Text(edits))
	})
}

func TestCommasInTextAreNoValues(t *testing.T) {
	commas := strings.Repeat("1,", report.MaxValues+1)
	_, err := manifest.Documents(manifest.File{Text: "a: |\n  " + commas + "\nb: \"" + commas + "\"\n"})
	assert.NoError(t, err)
}
