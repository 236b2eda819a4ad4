package schema

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kballard/go-shellquote"
)

// Value is any JSON value, and whether one was given: null counts as given.
type Value struct {
	Given bool
	V     any
}

func (x *Value) decode(v any) error {
	*x = Value{true, v}
	return nil
}

func (*Value) jsonSchema() map[string]any { return map[string]any{} }

// Text is a string that may be written as a bare integer. Other bare scalars
// are refused: "false" is true to a template, and hosts turn 1.10 into 1.1.
type Text string

func (x *Text) decode(v any) error {
	switch v.(type) {
	case string, int64, uint64:
		*x = Text(fmt.Sprint(v))
		return nil
	}
	return wrongType("", v)
}

func (*Text) jsonSchema() map[string]any {
	return map[string]any{"type": []any{"string", "integer"}}
}

// Duration is a length of time such as 90s or 1h30m.
type Duration struct {
	time.Duration
	// Text is the duration as it was written, and empty if it was not.
	Text string
}

func (x *Duration) decode(v any) error {
	text := fmt.Sprint(v)
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return fmt.Errorf("%q is not a duration such as 90s, 30m or 1h30m (a day is 24h)", text)
	}
	*x = Duration{d, text}
	return nil
}

func (*Duration) jsonSchema() map[string]any {
	return map[string]any{"type": "string", "pattern": `^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))+)$`}
}

// Or returns the duration, or the fallback if none was given.
func (x Duration) Or(fallback time.Duration) time.Duration {
	if x.Text == "" {
		return fallback
	}
	return x.Duration
}

// Time is an instant. It is zero if none was given.
type Time struct {
	time.Time
	// date is the text, if it was a date alone. A Blocklist reads that in its own zone.
	date string
}

// ParseTime reads an RFC 3339 time, or a date, which means its start in UTC.
func ParseTime(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time such as 2027-03-01T09:00:00Z or a date such as 2027-03-01", text)
}

func (x *Time) decode(v any) (err error) {
	text := fmt.Sprint(v)
	x.Time, err = ParseTime(text)
	if len(text) == len(time.DateOnly) {
		x.date = text
	}
	return err
}

func (*Time) jsonSchema() map[string]any {
	return map[string]any{"type": []any{"string", "null"}, "pattern": `^[0-9]{4}-[0-9]{2}-[0-9]{2}(T.+)?$`}
}

// Words is a command line: a list, or a string that is split as a shell would split it.
type Words []string

func (x *Words) decode(v any) (err error) {
	if line, ok := v.(string); ok {
		*x, err = shellquote.Split(line)
		i := slices.IndexFunc(*x, func(word string) bool { return word == "&&" || word == "||" || word == "|" })
		if i >= 0 {
			return fmt.Errorf(`no shell runs this, so %s would be an argument; write [sh, -c, "…"]`, (*x)[i])
		}
		return err
	}
	var texts []Text
	if problems := Decode(v, &texts); problems != nil {
		return errors.New("must be a string or a list of strings; put each word in quotes")
	}
	for _, text := range texts {
		*x = append(*x, string(text))
	}
	return nil
}

func (*Words) jsonSchema() map[string]any {
	return map[string]any{"type": []any{"string", "array"}, "items": new(Text).jsonSchema()}
}
