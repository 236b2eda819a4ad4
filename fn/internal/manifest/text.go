// Package manifest turns YAML and JSON text into values, and writes changed
// values back into that text so that nothing else in it changes. It is the only
// package that knows YAML.
package manifest

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/release-fn/release-fn/fn/internal/report"
)

// File is text with the name that messages give it.
type File struct{ Name, Text string }

// Stdin is the name that messages give the standard input.
const Stdin = "<stdin>"

// Read returns the text of a file in UTF-8, whichever byte-order mark it has.
func Read(name string, r io.Reader) (File, error) {
	size := int64(4 << 10)
	if file, ok := r.(fs.File); ok {
		info, err := file.Stat()
		if err == nil && info.Size() > report.MaxInput {
			return File{}, fmt.Errorf("%s: %w", name, report.ErrInput)
		} else if err == nil && info.Mode().IsRegular() {
			size = info.Size() + 1
		}
	}
	limited := &io.LimitedReader{R: r, N: report.MaxInput + 1}
	decoded := transform.NewReader(bufio.NewReaderSize(limited, 32<<10), unicode.BOMOverride(transform.Nop))
	var text strings.Builder
	var err error
	for ; err == nil; size = int64(text.Len()) { // a Builder by itself grows by a quarter at a time
		text.Grow(int(min(size, limited.N+64<<10)))
		_, err = io.CopyN(&text, decoded, size)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	if limited.N == 0 {
		err = report.ErrInput
	}
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", name, err)
	}
	return File{name, text.String()}, nil
}

// Position is a place in a file.
type Position struct {
	File string
	Line int
}

func (p Position) String() string {
	if p.File == "" {
		return fmt.Sprintf("line %d", p.Line)
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Error is text that cannot be read as a value.
type Error struct {
	Position
	// Object names the object, if enough of it could be read.
	Object report.Ref
	Fault  *report.Fault
	// Entangled is set on an item of a list that may make sense only together
	// with its neighbours. The caller should try again with Whole.
	Entangled bool
	// Privacy is raised if the text may be that of a Secret.
	Privacy report.Privacy
}

func (e *Error) Error() string { return e.Result().Text() }

// IsEntangled reports whether a list could not be parsed item by item, and must be parsed whole.
func IsEntangled(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Entangled
}

// Result returns the error as a result.
func (e *Error) Result() report.Result {
	r := report.Result{
		Severity: report.Error, Message: e.String(), Cause: e.Fault, Privacy: e.Privacy,
		Ref: e.Object, Field: e.Fault.Path.String(), Topic: e.Fault.Format, ID: e.Fault.ID,
	}
	if e.Object.Kind != "" {
		r.Message += ": " + e.Object.String()
	}
	return r
}

func (e *Error) Unwrap() error { return e.Fault }

// badEncoding returns the first line, counted from 1, that is not UTF-8 text, or 0.
func badEncoding(text string) int {
	isText := func(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }
	if isText(text) {
		return 0
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !isText(line) {
			break
		}
	}
	return number
}

// lineEnd returns the offset just past the line that holds offset i.
func lineEnd(text string, i int) int {
	if n := strings.IndexByte(text[i:], '\n'); n >= 0 {
		return i + n + 1
	}
	return len(text)
}

// lineStart returns the offset of the line that holds offset i.
func lineStart(text string, i int) int {
	return strings.LastIndexByte(text[:i], '\n') + 1
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// startsWith reports whether text starts with an indicator that stands alone.
func startsWith(text, indicator string) bool {
	return strings.HasPrefix(text, indicator) && (len(text) == len(indicator) || isSpace(text[len(indicator)]))
}

// skipBlank returns the first offset from i on that is neither space nor comment.
func skipBlank(text string, i int) int {
	for i < len(text) {
		switch {
		case isSpace(text[i]):
			i++
		case text[i] == '#':
			i = commentEnd(text, i)
		default:
			return i
		}
	}
	return i
}

// commentEnd returns the offset past the line break, of any kind that YAML knows, that ends the comment at i.
func commentEnd(text string, i int) int {
	line := text[i:lineEnd(text, i)]
	if !hasRareBreak(line) {
		return i + len(line)
	}
	at := strings.IndexAny(line, "\r\u0085\u2028\u2029")
	_, size := utf8.DecodeRuneInString(line[at:])
	return i + at + size
}

func isBlank(text string) bool { return skipBlank(text, 0) == len(text) }

func indentOf(line string) (n int) {
	for strings.HasPrefix(line[n:], "        ") { // CRDs are deep
		n += 8
	}
	return len(line) - len(strings.TrimLeft(line[n:], " "))
}

func newlineOf(text string) string {
	if strings.HasSuffix(text[:lineEnd(text, 0)], "\r\n") {
		return "\r\n"
	}
	return "\n"
}
