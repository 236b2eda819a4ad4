package manifest

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	yamlv4 "go.yaml.in/yaml/v4"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/report"
)

var (
	conflictMarker = lazyregexp.New(`(?m)^(<{7} |={7}\r?$|>{7} )`)
	markdownFence  = lazyregexp.New("(?m)^```")
	parserPrefix   = lazyregexp.New(`^yaml: (?:line (\d+): )?`)
)

// syntaxError places the parser's complaint in the file, and names the usual
// causes that the parser does not.
func (it Item) syntaxError(err error) *Error {
	message, number := err.Error(), 1
	if prefix := parserPrefix().FindStringSubmatch(message); prefix != nil {
		message = message[len(prefix[0]):]
		number, _ = strconv.Atoi(prefix[1])
	}
	// Our parser often gives the line where the enclosing map began. Its successor gives the fault's own.
	exact, ok := errors.AsType[*yamlv4.LoadError](yamlv4.Load([]byte(it.Text), &yamlv4.Node{}))
	if ok && exact.Mark.Line > 0 {
		number = max(number, exact.Mark.Line)
	}
	lines := slices.Collect(strings.Lines(it.Text))
	unknownAnchor := strings.Contains(message, "unknown anchor")
	e := &Error{Entangled: it.form == dashEntry && (unknownAnchor || number > len(lines) || strings.Contains(message, "end of stream"))}
	number = max(min(number, len(lines)), 1)
	e.Position = Position{it.File, it.Line + number - 1}
	noBreak := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, ":\u00a0") })
	switch {
	case strings.Contains(message, "max depth"):
		e.Fault = report.Faultf("%v", report.ErrDepth)
	case conflictMarker().MatchString(it.Text):
		e.Fault = report.Faultf("the file holds the markers of a merge conflict")
	case markdownFence().MatchString(it.Text):
		e.Fault = report.Faultf("the file holds the ``` of a Markdown code block; remove those lines")
	case noBreak >= 0:
		e.Line = it.Line + noBreak
		e.Fault = report.Faultf("invalid YAML: a no-break space follows a colon; use an ordinary space")
	case unknownAnchor: // the library's complaint quotes the text, which may be a password
		e.Fault = report.Faultf("invalid YAML: an alias has no anchor before it; quote a string that starts with *")
	default:
		e.Fault = report.Faultf("invalid YAML: %v%v", report.Words(message), hint(lines[number-1]))
	}
	return e
}

func hint(line string) report.Words {
	margin := line[:len(line)-len(strings.TrimLeft(line, " \t\u00a0"))]
	switch {
	case strings.Contains(margin, "\t"):
		return "; YAML is indented with spaces, not tabs"
	case strings.Contains(margin, "\u00a0"):
		return "; the line is indented with no-break spaces"
	case strings.Contains(line, "{{"):
		return "; put a {{ template }} in quotes"
	}
	return ""
}
