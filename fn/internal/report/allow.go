package report

import "strings"

// ID names a kind of error that a Release's author may mean, and can then allow.
type ID string

// The errors that can be allowed.
const (
	LostEntry    ID = "lost-entry"
	MissingKey   ID = "missing-key"
	NearMiss     ID = "near-miss"
	RepeatedKey  ID = "repeated-key"
	UnknownField ID = "unknown-field"
	Invalid      ID = "invalid"
	Broken       ID = "broken"
)

// After returns a message with the clause that says how to allow it, if there is an id.
func (id ID) After(message string) string {
	switch {
	case id == "":
		return message
	case strings.HasSuffix(message, "?"):
		return message + " If not, set allow: [" + string(id) + "]"
	}
	return message + "; if it is meant, set allow: [" + string(id) + "]"
}
