package schema

import "time"

// MarshalJSON writes the value itself.
func (x Value) MarshalJSON() ([]byte, error) { return marshalPlain(x.V) }

// UnmarshalJSON takes any value, and null too.
func (x *Value) UnmarshalJSON(data []byte) error { return unmarshal(data, x) }

// MarshalJSON writes the duration as it was written, unless Duration has been set to another length.
func (x Duration) MarshalJSON() ([]byte, error) {
	written, err := time.ParseDuration(x.Text)
	if err == nil && written == x.Duration || x.Text != "" && x.Duration == 0 {
		return marshalPlain(x.Text)
	}
	return marshalPlain(x.String())
}

// UnmarshalJSON is as strict as Decode.
func (x *Duration) UnmarshalJSON(data []byte) error { return unmarshal(data, x) }

// MarshalJSON writes an RFC 3339 time, or a date if it was read from one.
func (x Time) MarshalJSON() ([]byte, error) {
	if x.date != "" && x.Format(time.RFC3339Nano) == x.date+"T00:00:00Z" {
		return marshalPlain(x.date)
	}
	return x.Time.MarshalJSON()
}

// UnmarshalJSON is as strict as Decode.
func (x *Time) UnmarshalJSON(data []byte) error { return unmarshal(data, x) }
