package view

import (
	"fmt"
	"html"
	"strings"
)

// code shows text as it is. As entities, no character of it can be taken for Markdown.
func code(text string) string {
	var escaped strings.Builder
	for _, r := range html.EscapeString(text) {
		if strings.ContainsRune("|`*_~\\!$", r) || r == '[' && strings.Contains(escaped.String(), "[") {
			fmt.Fprintf(&escaped, "&#%d;", r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return "<code>" + escaped.String() + "</code>"
}

// details writes the lines of a diff under a summary, folded if they are many.
func details(printf func(string, ...any), summary, body string) {
	fence, open := "```", " open"
	for strings.Contains(body, fence) {
		fence += fence
	}
	if strings.Count(body, "\n") > 40 {
		open = ""
	}
	printf("\n<details%s><summary>%s</summary>\n\n%sdiff\n%s%s\n\n</details>\n", open, summary, fence, body, fence)
}
