package view

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// Status returns a status as a table, yaml or json.
func Status(status gate.Status, format string, p Palette) string {
	switch format {
	case "yaml":
		return manifest.Encode(status.Value())
	case "json":
		return JSON(status.Value())
	}
	return gateTable(status, p) + deployment(status)
}

// deployment returns the lines about the commit, if one was pinned.
func deployment(status gate.Status) string {
	var text strings.Builder
	previous := status.Previous
	if status.RolledBack {
		previous += " (restored)"
	}
	for _, line := range [][2]string{{"Commit:", status.SHA}, {"Previous:", previous}, {"Reason:", status.Reason}} {
		if line[1] != "" {
			fmt.Fprintf(&text, "%-9s %s\n", line[0], report.Line(line[1]))
		}
	}
	return text.String()
}

func gateTable(status gate.Status, p Palette) string {
	if len(status.Verdicts) == 0 {
		return fmt.Sprintf("The Release has no gates.\n\n%s.\n", p.paint(bold, string(status.Phase)))
	}
	nameWidth, typeWidth := len("GATE"), len("TYPE")
	for _, v := range status.Verdicts {
		nameWidth, typeWidth = max(nameWidth, utf8.RuneCountInString(report.Line(v.Gate.Name))), max(typeWidth, len(v.Gate.Type))
	}
	row := func(name, kind, state, reason string) string {
		return fmt.Sprintf("%-*s  %-*s  %s  %s", nameWidth, name, typeWidth, kind, state, reason)
	}
	lines := []string{p.paint(faint, row("GATE", "TYPE", "STATE  ", "REASON"))}
	for _, v := range status.Verdicts {
		colour := map[gate.State]style{gate.Open: green, gate.Closed: red, gate.Unknown: yellow}[v.State]
		lines = append(lines, row(report.Line(v.Gate.Name), v.Gate.Type, p.paint(colour, fmt.Sprintf("%-7s", v.State)), report.Line(reason(v))))
	}
	passed := len(status.Verdicts) - len(status.Verdicts.Blocking())
	return fmt.Sprintf("%s\n\n%s: %d of %s passed.\n", strings.Join(lines, "\n"), p.paint(bold, string(status.Phase)), passed, count(len(status.Verdicts), "gate"))
}

func reason(v gate.Verdict) string {
	text := v.Reason
	if v.Output != "" {
		text += ": " + v.Output
	}
	stamp := gate.Stamp(v.NotBefore)
	if !v.NotBefore.IsZero() && !strings.Contains(text, stamp) {
		text += "; not before " + stamp
	}
	if v.State == gate.Unknown && !v.Blocks() {
		text += "; passed by onUnknown: allow"
	}
	return text
}

// Blocking says in one line which gates keep a deployment back.
func Blocking(status gate.Status) string {
	var parts []string
	for _, v := range status.Verdicts.Blocking() {
		parts = append(parts, fmt.Sprintf("%s is %s (%s)", v.Gate.Name, v.State, reason(v)))
	}
	return strings.Join(parts, ", ")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
