package manifest

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Item is a piece of a file that is parsed by itself: a document, or an element
// of a list's items.
type Item struct {
	Position
	Text string

	form form
	gap  string // what stands between this element of a JSON list and the one before
	// unended is set on the last item of a file of objects that has no last line break.
	unended bool
	dialect dialect
	// crowded is set on the whole text of a file that has too many items to cut.
	crowded bool
	// parseOnce is set if all readers share one document.
	parseOnce func() (*Document, error)
}

type form uint8

const (
	document  form = iota
	dashEntry      // an element of a block list, with its dash
	jsonEntry      // an element of a JSON list
)

// dialect says what an item holds, and so by which rules it is read.
type dialect uint8

const (
	objects  dialect = iota // Kubernetes objects, which may repeat a key
	config                  // patches and the like, which may not
	embedded                // another program's document, held in a string
)

// Document is a parsed item.
type Document struct {
	Item
	// Value is nil if the item holds only comments.
	Value any

	// In the shell of a list, so many lines were cut out after that line.
	skipped, skipAfter int

	// Repeats are the keys that are given again with another value, by the path
	// of the object that holds them. The last value counts.
	Repeats map[string][]Repeat

	quoting  Quoting
	root     *yaml.Node
	packed   *packedNodes // in place of root
	isJSON   bool
	spelling *spelling     // of an embedded document
	shared   *sharedSurvey // of a long document
	traits
}

// HasContent reports whether the item holds more than comments.
func (it Item) HasContent() bool { return !isBlank(it.Text) }

// Parse reads an item. Its error is an *Error.
func (it Item) Parse() (*Document, error) {
	if it.parseOnce != nil {
		return it.parseOnce()
	}
	return (&Document{Item: it}).read(nil)
}

// read gives the document its value. Its root may have been parsed already.
func (d *Document) read(bare func(string) (any, bool)) (*Document, error) {
	d.unended = d.unended && !looksLikeJSON(d.Text)
	if d.unended {
		d.Text += newlineOf(d.Text) // as kubectl does, which shows in a block scalar at the end
	}
	if err := d.load(); err != nil {
		return nil, d.refine(err)
	}
	if d.root == nil {
		return d, nil
	}
	if len(d.Text) >= longText {
		d.shared = &sharedSurvey{}
	}
	if d.dialect == embedded {
		d.spelling = newSpelling()
	}
	values := decoder{bare: bare, spelling: d.spelling, limit: report.MaxObject}
	if d.holdsItems() {
		values.limit = report.MaxInput
	}
	values.limit = min(values.limit, mostExpanded(d.Text))
	d.Value = values.value(d.root)
	d.traits = values.traits
	if values.fault == nil && values.size > report.MaxObject {
		for _, item := range tree.At[[]any](d.Value, "items") {
			if !tree.Fits(item, report.MaxObject, report.MaxDepth) {
				values.fail(d.root, "%v", report.ErrObject)
			}
		}
	}
	if values.fault == nil && d.hasRepeats && d.dialect != embedded {
		if err := d.sortRepeats(values.repeats, d.root, nil); err != nil {
			return nil, d.refine(err)
		}
	}
	if values.fault != nil {
		return nil, d.refine(&Error{Position: d.positionOf(values.faultNode), Object: RefOf(d.Value), Fault: values.fault})
	}
	return d, nil
}

func (it Item) refine(err *Error) *Error {
	if err.Object.Kind == "Secret" || err.Object.Kind == "" && strings.Contains(it.Text, "Secret") {
		err.Privacy = report.SecretObject
	}
	return err
}

// holdsItems reports whether the document may be a list of objects, each of
// which has the size limit to itself.
func (d *Document) holdsItems() bool {
	items := child(d.root, "items")
	return items != nil && items.Kind == yaml.SequenceNode
}

func (d *Document) load() *Error {
	fail := func(line int, format string, args ...any) *Error {
		return &Error{Position: Position{d.File, d.Line + line - 1}, Fault: report.Faultf(format, args...)}
	}
	if err := d.checkSize(); err != nil {
		return fail(1, "%v", err)
	}
	if line := badEncoding(d.Text); line > 0 {
		return fail(line, "this is not UTF-8 text: save the file as UTF-8, or as UTF-16 with a byte-order mark")
	}
	if d.form != dashEntry && looksLikeJSON(d.Text) {
		r := newJSONReader(d.Text)
		root, err := r.node(0)
		if errors.Is(err, report.ErrDepth) {
			return fail(1, "%v", err)
		}
		if err == nil && isBlank(d.Text[r.InputOffset():]) {
			d.root, d.isJSON = root, true
			return nil
		}
	}
	if d.root == nil && strings.Trim(d.Text, " \r\n") != "" {
		var err error
		d.root, err = loadYAML(d.Text)
		if err != nil {
			return d.syntaxError(err)
		}
	}
	if root := d.root; d.form == dashEntry {
		if root.Kind != yaml.SequenceNode || len(root.Content) != 1 {
			return &Error{Position: d.Position, Fault: report.Faultf("this is not one element of a list"), Entangled: true}
		}
		d.root = root.Content[0]
	}
	return nil
}

// loadYAML returns the root of the one document in text, or nil if there is none.
// Version 3 of the library has the grammar that Kubernetes has. Version 4 refuses
// args: [-f, -] and accepts text that kubectl then refuses.
func loadYAML(text string) (*yaml.Node, error) {
	loader := yaml.NewDecoder(strings.NewReader(text))
	var doc, extra yaml.Node
	if err := loader.Decode(&doc); err != nil {
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return nil, err
	}
	err := loader.Decode(&extra)
	switch {
	case err == nil:
		return nil, errors.New("a second document starts where no line does: end the lines with LF or CRLF")
	case !errors.Is(err, io.EOF):
		return nil, err
	}
	return doc.Content[0], nil
}
