package view

import (
	"fmt"
	"io"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// formats are the three forms of a diff.
type formats interface {
	text(printf func(string, ...any), p Palette)
	markdown(printf func(string, ...any))
	value() tree.Map
}

// write writes a diff in one of them. A failed write is for w to remember.
func write(w io.Writer, diff formats, format string, p Palette) {
	printf := func(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }
	switch format {
	case "json":
		printf("%s", JSON(diff.value()))
	case "markdown":
		diff.markdown(printf)
	default:
		diff.text(printf, p)
	}
}
