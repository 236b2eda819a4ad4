package view

import (
	"cmp"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// line is one line of a diff: a path with its short values, or part of a long value below it.
type line struct {
	mark string // +, -, ~, or a space
	// path is empty on a line below a path.
	path, old, new string
	text           string
}

// short is the most bytes of values that share a line with their path.
const short = 64

var (
	marks   = map[tree.Op]string{tree.Added: "+", tree.Removed: "-", tree.Changed: "~", tree.Moved: "~"}
	colours = map[string]style{"+": green, "-": red, "~": yellow, " ": faint}
)

func linesOf(e mutation.Effect) (lines []line) {
	if e.Deleted {
		return []line{{mark: "-", path: "the whole object"}}
	}
	for _, c := range e.Changes {
		head := line{mark: marks[c.Op], path: cmp.Or(report.Line(c.Path.String()), "the whole object")}
		old, isOld := c.Old, c.Op == tree.Removed || c.Op == tree.Changed
		now, isNew := c.New, c.Op == tree.Added || c.Op == tree.Changed
		if isOld {
			head.old = report.Line(manifest.Inline(old))
		}
		if isNew {
			head.new = report.Line(manifest.Inline(now))
		}
		var below []line
		switch {
		case c.Withheld:
			head.old, head.new, head.text = "", "", report.Withheld
		case c.Op == tree.Moved && c.Next == "-":
			head.text = "moved to the end"
		case c.Op == tree.Moved:
			head.text = "moved before " + report.Line(c.Next)
		case isLines(old) && isLines(now):
			below = lineDiff(old.(string), now.(string))
		case len(head.old)+len(head.new) > short || isLines(old) || isLines(now):
			if isOld {
				below = block("-", old)
			}
			if isNew {
				below = append(below, block("+", now)...)
			}
		}
		if below != nil {
			head.old, head.new = "", ""
		}
		lines = append(append(lines, head), below...)
	}
	return lines
}

func isLines(v any) bool {
	text, _ := v.(string)
	return strings.Contains(text, "\n")
}

func block(mark string, v any) (lines []line) {
	text := manifest.Inline(v)
	if isLines(v) {
		text = v.(string)
	} else if !tree.IsScalar(v) {
		text = manifest.Encode(v)
	}
	for l := range strings.Lines(text) {
		lines = append(lines, below(mark, l))
	}
	return lines
}

func below(mark, text string) line {
	return line{mark: mark, text: report.Line(strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\t", "    "))}
}

func lineDiff(old, now string) (lines []line) {
	_, hunks, _ := strings.Cut(string(diff.Diff("", []byte(old), "", []byte(now))), " @@\n")
	for l := range strings.Lines(hunks) {
		switch l[0] {
		case '@':
			lines = append(lines, below(" ", "…"))
		case '\\':
			if strings.HasSuffix(old, "\n") != strings.HasSuffix(now, "\n") {
				lines = append(lines, below(" ", "(no line break at the end)"))
			}
		default:
			lines = append(lines, below(l[:1], l[1:]))
		}
	}
	return lines
}

func (l line) values(p Palette) string {
	if l.old != "" && l.new != "" {
		return ": " + p.paint(red, l.old) + " → " + p.paint(green, l.new)
	}
	if values := p.paint(red, l.old) + p.paint(green, l.new) + p.paint(faint, l.text); values != "" {
		return ": " + values
	}
	return ""
}

func (l line) paint(p Palette) string {
	if l.path == "" {
		return "    " + p.paint(colours[l.mark], l.mark+" "+l.text)
	}
	return p.paint(colours[l.mark], l.mark) + " " + l.path + l.values(p)
}

// markdown puts the mark first, where a diff's highlighting looks for it.
func (l line) markdown() string {
	if l.path == "" {
		return l.mark + "     " + l.text
	}
	return strings.Replace(l.mark, "~", "!", 1) + " " + l.path + l.values(false)
}
