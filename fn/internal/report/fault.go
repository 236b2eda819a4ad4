// Package report holds what a run has to say: faults, which keep their values
// apart from their words so that secrets can be withheld, and results.
package report

import (
	"errors"
	"fmt"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Privacy says how much of a fault may be shown.
type Privacy uint8

// The levels of privacy.
const (
	Public       Privacy = iota
	SecretObject         // the object is a Secret: values and library errors are withheld
	SecretSource         // the mutation came from a Secret: all but our own words is withheld
)

// Withheld stands in for text that may hold a secret.
const Withheld = "(withheld)"

// Fault is something wrong at a path. Its arguments are printed by type: a Value
// or Data is from an object, an error comes from a library and may quote data, Words are ours, and
// anything else is a name or a number.
type Fault struct {
	Path   tree.Path
	Format string
	Args   []any
	// ID is set if the fault can be allowed.
	ID ID
}

// Value marks an argument that is part of an object. It prints as shortened JSON.
type Value struct{ V any }

// Data marks text that was made from parts of an object.
type Data string

// Words marks an argument that holds nothing from the user.
type Words string

// Faultf returns a fault with no path yet.
func Faultf(format string, args ...any) *Fault {
	return &Fault{Format: format, Args: args}
}

// AsFault returns err itself if it is a fault, or else a fault that holds it.
func AsFault(err error) *Fault {
	if f, ok := errors.AsType[*Fault](err); ok {
		return f
	}
	return Faultf("%v", err)
}

// Under returns the fault as seen from further up, with tokens before its path.
func (f *Fault) Under(tokens ...string) *Fault {
	return &Fault{tree.Path(tokens).Child(f.Path...), f.Format, f.Args, f.ID}
}

// WithID returns the fault with an id by which it can be allowed.
func (f *Fault) WithID(id ID) *Fault { return &Fault{f.Path, f.Format, f.Args, id} }

// Cause returns the fault without its path.
func (f *Fault) Cause() *Fault { return &Fault{nil, f.Format, f.Args, f.ID} }

func (f *Fault) Error() string { return f.Text(Public) }

// Unwrap returns the errors among the arguments.
func (f *Fault) Unwrap() []error {
	var causes []error
	for _, arg := range f.Args {
		if err, ok := arg.(error); ok {
			causes = append(causes, err)
		}
	}
	return causes
}

// Text returns the path and the cause.
func (f *Fault) Text(privacy Privacy) string {
	args := make([]any, len(f.Args))
	for i, arg := range f.Args {
		args[i] = show(arg, privacy)
	}
	text := f.ID.After(fmt.Sprintf(f.Format, args...))
	if len(f.Path) == 0 || privacy == SecretSource {
		return text
	}
	return Shorten(f.Path.String(), 400) + ": " + text
}

func show(arg any, privacy Privacy) any {
	hideFrom := SecretSource
	switch a := arg.(type) {
	case Words, int, Limit:
		return a
	case *Fault:
		return a.Text(privacy)
	case Value:
		arg, hideFrom = Shorten(tree.JSON(a.V), 120), SecretObject
	case Data, error:
		hideFrom = SecretObject
	}
	if privacy >= hideFrom {
		return Withheld
	}
	return arg
}

// Shorten cuts text that is longer than n bytes.
func Shorten(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:n], "") + "…"
}

// OneLine joins the words of a text with single spaces, and cuts it at n bytes.
func OneLine(text string, n int) string {
	return Shorten(strings.Join(strings.Fields(text), " "), n)
}

// List joins the first few names and counts the rest.
func List(names []string) string {
	const most = 8
	shown := make([]string, min(len(names), most))
	for i := range shown {
		shown[i] = Shorten(names[i], 120)
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}
