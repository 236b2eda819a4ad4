package report

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Severity is how much a result matters.
type Severity string

// The severities of the KRM functions specification.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Ref names an object.
type Ref struct{ APIVersion, Kind, Namespace, Name string }

// String gives Kind/namespace/name, the one spelling that messages use.
func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind + "/" + r.Name
	}
	return r.Kind + "/" + r.Namespace + "/" + r.Name
}

// GroupVersion splits the apiVersion. The core group is "".
func (r Ref) GroupVersion() (group, version string) {
	if group, version, ok := strings.Cut(r.APIVersion, "/"); ok {
		return group, version
	}
	return "", r.APIVersion
}

// Identity leaves out the version, which does not make another object. Its APIVersion is the group.
func (r Ref) Identity() Ref {
	r.APIVersion, _ = r.GroupVersion()
	return r
}

// Result is one message of a run. It keeps its parts until Text puts them
// together, which is the one place where what is private is withheld.
type Result struct {
	Severity Severity
	// Message is our own words: the whole message, or the place that a Cause is at.
	Message string
	// Cause, if set, follows the Message and the Field, and Suffix follows that.
	Cause  *Fault
	Suffix string
	// Privacy says how much of the cause may be shown. Secrets are withheld wherever they stand.
	Privacy Privacy
	Secrets []string

	Ref   Ref
	Field string
	File  string
	Index int
	Tags  tree.Map
	// ID is set on an error that can be allowed.
	ID ID
	// Topic is shared by results that say the same of different places.
	Topic string
	// Line orders the faults of one file.
	Line int
	// Chosen marks a warning of what the user asked for, which Strict leaves as it is.
	Chosen bool
	// Unread marks an error about a field whose value could not be read.
	Unread bool
	// Gate is set on the result of a gate that is not open.
	Gate GateState
}

// GateState tells apart the two ways in which a gate may keep a deployment back.
type GateState uint8

// The states of a gate that is not open.
const (
	GateClosed GateState = iota + 1
	GateUnknown
)

// Text returns the message, as far as it may be shown.
func (r Result) Text() string {
	if r.Cause == nil {
		return r.Message + r.Suffix
	}
	parts := []string{r.Message, r.field(), r.withhold(r.Cause.Cause().Text(r.Privacy))}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ") + r.Suffix
}

func (r Result) field() string { return Shorten(r.withhold(r.Field), 400) }

func (r Result) withhold(text string) string {
	for _, secret := range r.Secrets {
		text = strings.ReplaceAll(text, secret, Withheld)
	}
	return text
}

// Results are messages in the order that they are shown. As an error, they are
// the reasons why a step failed.
type Results []Result

// Errorf returns one error result.
func Errorf(format string, args ...any) Results {
	return Results{{Severity: Error, Message: fmt.Sprintf(format, args...)}}
}

// Of returns the results that an error stands for.
func Of(err error) Results {
	results, ok := errors.AsType[Results](err)
	if ok || err == nil {
		return results
	}
	return Errorf("%v", err)
}

func (rs Results) Error() string {
	messages := make([]string, len(rs))
	for i, r := range rs {
		messages[i] = r.Text()
	}
	return strings.Join(messages, "\n")
}

// Failed reports whether any result is an error.
func (rs Results) Failed() bool {
	return slices.ContainsFunc(rs, func(r Result) bool { return r.Severity == Error })
}

// Strict turns the warnings into errors.
func (rs Results) Strict() {
	for i := range rs {
		if rs[i].Severity == Warning && !rs[i].Chosen {
			rs[i].Severity = Error
		}
	}
}

// Condense keeps the first few results of each topic and counts the rest.
func (rs Results) Condense() Results {
	const shown = 3
	total, seen := map[string]int{}, map[string]int{}
	rs = rs.Distinct()
	for _, r := range rs {
		total[r.Topic]++
	}
	var kept Results
	for _, r := range rs {
		seen[r.Topic]++
		n := total[r.Topic]
		if r.Topic != "" && n > shown && seen[r.Topic] == shown {
			r.Suffix += fmt.Sprintf(" (and %d more like this)", n-shown)
		}
		if r.Topic == "" || seen[r.Topic] <= shown {
			kept = append(kept, r)
		}
	}
	return kept
}

// Distinct leaves out each result whose message has been given before.
func (rs Results) Distinct() Results {
	seen := map[string]bool{}
	return slices.DeleteFunc(rs, func(r Result) bool {
		text := r.Text()
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// WithoutEchoes leaves out what is said of a field, or of a part of it, only
// because its value could not be read.
func (rs Results) WithoutEchoes() Results {
	type place struct {
		Ref
		field string
	}
	unread := map[place]bool{}
	for _, r := range rs {
		if r.Unread {
			unread[place{r.Ref, r.Field}] = true
		}
	}
	return slices.DeleteFunc(rs, func(r Result) bool {
		for field := r.Field; field != "" && !r.Unread; field = field[:strings.LastIndex(field, "/")] {
			if unread[place{r.Ref, field}] {
				return true
			}
		}
		return false
	})
}

// Print writes the errors and warnings, one line each.
func (rs Results) Print(w io.Writer) {
	for _, r := range rs {
		if r.Severity != Info {
			_, _ = fmt.Fprintf(w, "%s: %s\n", r.Severity, Line(r.Text())) // there is nowhere left to report to
		}
	}
}

// Values returns the results in the form of the KRM functions specification.
func (rs Results) Values() []any {
	values := make([]any, len(rs))
	for i, r := range rs {
		v := tree.Map{"severity": string(r.Severity), "message": Line(r.Text())}
		if r.Ref.Kind != "" {
			ref := tree.Map{"apiVersion": r.Ref.APIVersion, "kind": r.Ref.Kind, "name": r.Ref.Name}
			if r.Ref.Namespace != "" {
				ref["namespace"] = r.Ref.Namespace
			}
			v["resourceRef"] = ref
			if r.Field != "" {
				v["field"] = tree.Map{"path": r.field()}
			}
		}
		if r.File != "" {
			v["file"] = tree.Map{"path": r.File, "index": int64(r.Index)}
		}
		if r.Tags != nil {
			v["tags"] = r.Tags
		}
		values[i] = v
	}
	return values
}
