package report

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

// Advice is the clause that ends the message of an error with this id.
func (id ID) Advice() string {
	if id == "" {
		return ""
	}
	return "; if it is meant, set allow: [" + string(id) + "]"
}
