// Package expr runs Go templates and CEL expressions over JSON values, within
// the limits of a run.
//
// The context is a map of the top-level names, such as cluster and object. A
// template's output is kept as a skeleton, which is its text with a marker in
// the place of each printed value, so that no value can change the YAML around it.
package expr

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// An action never writes its own text. It writes a marker that holds the number
// of its value, so that the value cannot take part in the syntax around it.
const (
	markerOpen  = "\U0010FFFC"
	markerClose = "\U0010FFFD"
)

// escapeHint is added to errors that some other program's braces would cause.
const escapeHint = "; to keep {{ }} as text, write {{`{{ … }}`}}"

// Template is a parsed Go template. It is safe for concurrent use.
type Template struct {
	Reads Reads
	// AllowMissing makes a missing key its zero value, and no error. Set it before the first run.
	AllowMissing bool

	runs      sync.Pool // of *run
	skeletons skeletons
}

// IsTemplate reports whether text has any action.
func IsTemplate(text string) bool { return strings.Contains(text, "{{") }

// ParseTemplate parses a template that may use the given top-level names.
func ParseTemplate(text string, names []string) (*Template, *report.Fault) {
	if strings.ContainsAny(text, markerOpen+markerClose) {
		return nil, report.Faultf("a template cannot hold the characters U+10FFFC and U+10FFFD")
	}
	first := &run{}
	parsed, err := template.New("").Funcs(first.functions()).Parse(text)
	if err != nil {
		var hint report.Words
		if strings.Contains(err.Error(), "function ") {
			hint = "; there are Go's own functions, default, required, int, toJson, lookup, objects and configHash"
		}
		return nil, report.Faultf("the template does not parse: %v%v"+escapeHint, tidy(err), hint)
	}
	main, others := rewriter{isMain: true}, false
	for _, defined := range parsed.Templates() {
		if defined != parsed {
			var r rewriter
			r.repeated(defined.Root)
			others = others || r.others
		}
	}
	if parsed.Tree != nil {
		main.list(parsed.Root, true)
	}
	spelt := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == OthersName })
	for _, name := range main.reads.Under() {
		if !slices.Contains(spelt, name) {
			return nil, report.Faultf("the template uses .%v, but the names here are .%v%v"+escapeHint,
				name, report.Words(strings.Join(spelt, ", .")), schema.Suggest(name, spelt))
		}
	}
	if others || main.others {
		if !slices.Contains(names, OthersName) {
			return nil, report.Faultf("only a mutation can call lookup, objects and configHash")
		}
		main.reads = append(main.reads, othersReads...)
	}
	t := &Template{Reads: main.reads}
	t.runs.New = func() any {
		r := &run{}
		r.template = template.Must(parsed.Clone()).Funcs(r.functions()) // Clone never fails for text
		return r
	}
	return t, nil
}

// run is the state of one execution, which the template's functions are bound to.
type run struct {
	template *template.Template
	out      []byte
	printed  []printed
	size     int // of the output with its values in place
	built    int // of all the strings that functions returned
	steps    int
	// listIsOpen is set if the output so far ends with a [.
	listIsOpen bool

	allowMissing bool
	others       Others
}

// printed is what one action printed.
type printed struct {
	text   string
	isJSON bool
	// isNoElement is set for what stands in a list that the actions left empty.
	isNoElement bool
}

func (r *run) Write(p []byte) (int, error) {
	r.size += len(p)
	if r.size > report.MaxBuilt {
		return 0, report.ErrBuilt
	}
	r.appendPiece(p)
	return len(p), nil
}

// Output is what a template printed, with the values kept apart from the text.
type Output struct {
	template *Template
	skeleton string
	printed  []printed
	// read keeps the documents of the skeleton, so that an output of many is not looked up for each.
	read *readOutput
}

// Execute runs the template on a map of the top-level names.
func (t *Template) Execute(context tree.Map) (Output, *report.Fault) {
	r := t.runs.Get().(*run)
	defer t.runs.Put(r)
	*r = run{template: r.template, out: r.out[:0], allowMissing: t.AllowMissing}
	if others, given := context[OthersName].(Others); given {
		r.others, context = others, tree.Without(context, OthersName)
	}
	if err := r.template.Execute(r, context); err != nil {
		if limit, ok := errors.AsType[report.Limit](err); ok {
			return Output{}, report.Faultf("%v", limit)
		}
		if fault, ok := errors.AsType[*report.Fault](err); ok {
			return Output{}, fault
		}
		if strings.Contains(err.Error(), "exceeded maximum template depth") {
			return Output{}, report.Faultf("%v", report.ErrDepth)
		}
		return Output{}, report.Faultf("the template failed: %v", tidy(err))
	}
	return Output{t, string(r.out), r.printed, new(readOutput)}, nil
}

var errorPrefix = lazyregexp.New(`(?s)^template: :(\d+)(?::\d+)?: (?:executing ".*?" at <.*?>: )?`)

// tidy leaves out the rewritten action that text/template quotes.
func tidy(err error) error {
	return errors.New(errorPrefix().ReplaceAllString(err.Error(), "line $1: "))
}

// String returns the output as plain text.
func (o Output) String() string { return o.Expand(func(_, value string) string { return value }) }

// Expand returns the output with each value passed through escape, which is also
// given the text so far.
func (o Output) Expand(escape func(before, value string) string) string {
	return o.expand(o.skeleton, escape)
}

func (o Output) expand(text string, escape func(before, value string) string) string {
	var out strings.Builder
	for {
		before, p, after, found := o.next(text)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteString(escape(out.String(), p.text))
		text = after
	}
}

// next cuts text at its first marker.
func (o Output) next(text string) (before string, p printed, after string, found bool) {
	before, rest, _ := strings.Cut(text, markerOpen)
	number, after, found := strings.Cut(rest, markerClose)
	i, err := strconv.Atoi(number)
	if found && err == nil && i >= 0 && i < len(o.printed) {
		return before, o.printed[i], after, true
	}
	return text, p, "", false
}

// print is the last command of every action that prints.
func (r *run) print(source string, v any) (string, error) {
	v, err := r.need(v)
	if err != nil {
		return "", err
	}
	p := printed{}
	switch v := v.(type) {
	case jsonText:
		p = printed{text: string(v), isJSON: true}
	case tree.Map, []any:
		return "", report.Faultf("{{ %v }} is a map or a list; print it with toJson", source)
	default:
		p.text = scalarText(v)
	}
	return r.marker(p), nil
}

// marker keeps a printed value, and returns the text that stands for it.
func (r *run) marker(p printed) string {
	r.printed, r.size = append(r.printed, p), r.size+len(p.text)
	return markerOpen + strconv.Itoa(len(r.printed)-1) + markerClose
}

// scalarText returns a scalar as it prints.
func scalarText(v any) string {
	switch v := orEmpty(v).(type) {
	case string:
		return strings.ToValidUTF8(v, "\ufffd")
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	default:
		return fmt.Sprint(v)
	}
}
