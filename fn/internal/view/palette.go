// Package view lays out the status of gates and the changes of a Release, for
// people and for tools.
package view

import (
	"bytes"
	"encoding/json"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Palette colours text for a terminal, if it is true.
type Palette bool

// style is the parameter of an ANSI "select graphic rendition" sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
	alarm  style = "1;31"
)

func (p Palette) paint(s style, text string) string {
	if !p || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// JSON returns a value as an indented JSON document.
func JSON(v any) string {
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(tree.JSON(v)), "", "  ") // it is valid
	return text.String() + "\n"
}
