package manifest

import (
	"strings"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// listKind finds what may be the kind of a list that could not be cut into items.
var listKind = lazyregexp.New(`kind["']?\s*:\s*["']?\w*List\b`)

// checkSize returns the limit that an item passes, if that shows before it is parsed.
func (it Item) checkSize() error {
	switch {
	case it.crowded:
		return report.ErrItems
	case len(it.Text) <= 2*report.MaxValues:
		return nil // a value takes two bytes at the least
	case it.form == document && strings.Contains(it.Text, "items") && listKind().MatchString(it.Text):
		return nil
	case len(it.Text) > report.MaxObject:
		return report.ErrObject
	case countValues(it.Text) > report.MaxValues:
		return report.ErrValues
	}
	return nil
}

// mostExpanded is the size that aliases may give a text, so that work stays in proportion to the input.
func mostExpanded(text string) int { return max(64<<10, 100*len(text)) }

// countValues estimates the values of a text, since the parser takes 200 bytes for each and cannot
// be stopped. It counts lines, and commas outside quotes, but not those of a block scalar.
func countValues(text string) (count int) {
	const none = 1 << 30
	blockIndent := none // of the line that opened a block scalar
	for line := range strings.Lines(text) {
		if indentOf(line) > blockIndent || isBlank(line) {
			continue
		}
		count, blockIndent = count+max(1, commasOutsideQuotes(line)), none
		header := strings.TrimRight(line, "+-123456789 \t\r\n")
		if strings.HasSuffix(header, "|") || strings.HasSuffix(header, ">") {
			blockIndent = indentOf(line)
		}
	}
	return count
}

func commasOutsideQuotes(line string) (commas int) {
	var quote byte
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case quote == '"' && c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && c == ',':
			commas++
		}
	}
	return commas
}
