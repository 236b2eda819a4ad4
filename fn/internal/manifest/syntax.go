package manifest

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/release-fn/release-fn/fn/internal/report"
)

var conflictMarker = regexp.MustCompile(`(?m)^(<{7} |={7}\r?$|>{7} )`)

// syntaxError places the parser's complaint in the file, and names the usual
// causes that the parser does not.
func (it Item) syntaxError(err error) *Error {
	e := &Error{Position: it.Position, Fault: report.Faultf("%v", report.Words(err.Error()))}
	cause, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return e
	}
	lines := slices.Collect(strings.Lines(it.Text))
	number := max(min(cause.Mark.Line, len(lines)), 1)
	line := lines[number-1]
	e.Line += number - 1

	unknownAnchor := strings.Contains(cause.Message, "unknown anchor")
	e.Entangled = it.form == dashEntry && (unknownAnchor || cause.Mark.Line > len(lines) || strings.Contains(cause.Message, "end of stream"))
	switch {
	case strings.Contains(cause.Message, "max depth"):
		e.Fault = report.Faultf("%v", report.ErrDepth)
	case conflictMarker.MatchString(it.Text):
		e.Fault = report.Faultf("the file holds the markers of a merge conflict")
	case unknownAnchor: // the one complaint that quotes the text
		e.Fault = report.Faultf("invalid YAML: an alias has no anchor before it (%v); quote a string that starts with *", errors.New(cause.Message))
	default:
		e.Fault = report.Faultf("invalid YAML: %v%v", report.Words(cause.Message), hint(line))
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
