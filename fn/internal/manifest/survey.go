package manifest

import (
	"strings"
	"sync"
)

// longText is the size from which it pays to remember what was found in a text,
// and to read back only a part of it.
const longText = 2 << 10

// survey is what the writer learns from a document's text, whatever the new value is.
type survey struct {
	locator    // over the text with a last line break, since the writer works on whole lines
	step, dash int
	hasTabs    bool
	entries    []topEntry // of a long document only
}

// sharedSurvey is worked out by the first Rewrite of a long document, for all that follow.
type sharedSurvey struct {
	once sync.Once
	survey
	scalarEnds sync.Map
}

func (d *Document) survey() survey {
	shared := d.shared
	if shared == nil {
		return d.newSurvey()
	}
	shared.once.Do(func() {
		shared.survey = d.newSurvey()
		shared.longEnds = &shared.scalarEnds
		shared.entries = d.findTopEntries(shared.locator)
	})
	return shared.survey
}

func (d *Document) newSurvey() survey {
	source := d.Text
	if !d.isJSON && !strings.HasSuffix(source, "\n") {
		source += newlineOf(source)
	}
	w := writer{locator: newLocator(source, d.isJSON), doc: d}
	w.learnIndentation()
	return survey{locator: w.locator, step: w.step, dash: w.dash, hasTabs: !d.isJSON && strings.Contains(source, "\t")}
}
