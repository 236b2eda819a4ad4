package manifest

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

var jsonString = lazyregexp.New(`"(?:[^"\\]|\\.)*"`)

// jsonAsYAML returns a JSON document as text that means the same to a YAML reader.
// Most JSON is that already. YAML, as kubectl reads it, lacks the escape \/ and
// surrogate pairs, and refuses some characters, some tabs and very long keys.
func jsonAsYAML(text string) string {
	doc, err := Item{Text: text}.Parse()
	if err != nil || isYAMLFor(text, doc.Value) {
		return text
	}
	respelt := jsonString().ReplaceAllStringFunc(strings.ReplaceAll(text, "\t", "  "), func(quoted string) string {
		var s string
		if json.Unmarshal([]byte(quoted), &s) != nil {
			return quoted // part of a comment
		}
		return strconv.QuoteToGraphic(s)
	})
	if isYAMLFor(respelt, doc.Value) {
		return respelt
	}
	return Encode(doc.Value)
}

func isYAMLFor(text string, v any) bool {
	root, err := loadYAML(text)
	return err == nil && root != nil && tree.Equal((&decoder{limit: 1 << 30}).value(root), v)
}

// withoutTabbedEnd drops the blank lines after a JSON document if they hold a tab, since YAML takes over there.
func withoutTabbedEnd(text string) string {
	end := lineEnd(text, len(strings.TrimRight(text, " \t\r\n")))
	if strings.Contains(text[end:], "\t") {
		return text[:end]
	}
	return text
}
