package fn

import (
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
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
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// Result is one message. The values of Secrets are withheld from all of its fields.
type Result struct {
	Severity Severity `json:"severity"`
	// Message is whole: it names the object and the field too.
	Message string `json:"message"`
	// ID is set on an error that the Release can list under allow.
	ID string `json:"id,omitempty"`
	// Object is what the message is about, if anything, and Field a JSON pointer into it.
	Object Ref    `json:"object,omitzero"`
	Field  string `json:"field,omitempty"`
	// Tags holds gate and state for a gate's verdict, and commit for a Git source.
	Tags map[string]string `json:"tags,omitempty"`
}

// Results are messages in the order to show them. As an error, they are why a step failed.
type Results []Result

// Error returns the messages of the errors, one to a line.
func (rs Results) Error() string {
	var lines []string
	for _, r := range rs {
		if r.Severity == Error {
			lines = append(lines, r.Message)
		}
	}
	return strings.Join(lines, "\n")
}

// resultsOf reads what a function would write, which has had the secrets taken out.
func resultsOf(results report.Results) (public Results) {
	for i, v := range results.Values() {
		shown := v.(tree.Map)
		text := func(path ...string) string { return tree.At[string](shown, path...) }
		r := Result{
			Severity: Severity(text("severity")), Message: text("message"), ID: string(results[i].ID), Field: text("field", "path"),
			Object: Ref{text("resourceRef", "apiVersion"), text("resourceRef", "kind"), text("resourceRef", "namespace"), text("resourceRef", "name")},
		}
		for key, tag := range tree.At[tree.Map](shown, "tags") {
			if r.Tags == nil {
				r.Tags = map[string]string{}
			}
			r.Tags[key] = tree.Text(tag)
		}
		public = append(public, r)
	}
	return public
}
