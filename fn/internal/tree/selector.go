package tree

import "strings"

// Selector chooses list elements by their content.
type Selector struct {
	// Fields are the keys to compare. The one field "" stands for the element itself.
	Fields []string
	// Values are what the fields must print as.
	Values []string
}

// ParseSelector reads [key=value,…] or [=scalar]. A comma that is not followed
// by another key=value belongs to the value.
func ParseSelector(token string) (s Selector, ok bool) {
	if len(token) < 3 || token[0] != '[' || token[len(token)-1] != ']' {
		return s, false
	}
	body := token[1 : len(token)-1]
	if body[0] == '=' {
		return Selector{[]string{""}, []string{body[1:]}}, true
	}
	for part := range strings.SplitSeq(body, ",") {
		field, value, isPair := strings.Cut(part, "=")
		switch {
		case isPair && field != "":
			s.Fields, s.Values = append(s.Fields, strings.TrimSpace(field)), append(s.Values, value)
		case len(s.Fields) == 0:
			return s, false
		default:
			s.Values[len(s.Values)-1] += "," + part
		}
	}
	return s, true
}

// ParseWildcard reads * or *[key=value,…]. The selector of a bare * has no
// fields, and so matches every element.
func ParseWildcard(token string) (s Selector, ok bool) {
	filter, starred := strings.CutPrefix(token, "*")
	if !starred || filter == "" {
		return s, starred
	}
	return ParseSelector(filter)
}

// IsWildcard reports whether a token can choose several elements of a list.
func IsWildcard(token string) bool {
	_, ok := ParseWildcard(token)
	return ok
}

func (s Selector) String() string {
	pairs := make([]string, len(s.Fields))
	for i, field := range s.Fields {
		pairs[i] = field + "=" + s.Values[i]
	}
	return "[" + strings.Join(pairs, ",") + "]"
}

// Matches reports whether the selector chooses an element.
func (s Selector) Matches(element any) bool {
	for i, field := range s.Fields {
		text, ok := FieldText(element, field)
		if !ok || text != s.Values[i] {
			return false
		}
	}
	return true
}

// Select returns the selector on some fields that matches an element, if the
// element has them all.
func Select(element any, fields []string) (s Selector, ok bool) {
	s = Selector{fields, make([]string, len(fields))}
	for i, field := range fields {
		s.Values[i], ok = FieldText(element, field)
		if !ok {
			break
		}
	}
	return s, ok
}

// FieldValue returns the value of a field that may be nested, as metadata.name
// is, or nil. A key may hold dots itself, and the longest that is there is taken.
func FieldValue(element any, field string) any {
	m, _ := element.(Map)
	for end := len(field); end >= 0; end = strings.LastIndexByte(field[:end], '.') {
		v := m[field[:end]]
		if v != nil && end < len(field) {
			v = FieldValue(v, field[end+1:])
		}
		if v != nil {
			return v
		}
	}
	return nil
}

// FieldText returns what a selector compares: the text of an element's scalar
// field. A port that names no protocol is TCP, as it is to Kubernetes.
func FieldText(element any, field string) (string, bool) {
	v := element
	if field != "" {
		v = FieldValue(element, field)
	}
	if v == nil && field == "protocol" && (Get(element, "port") != nil || Get(element, "containerPort") != nil) {
		return "TCP", true
	}
	if v == nil || !IsScalar(v) {
		return "", false
	}
	return Text(v), true
}

// Identity is what the function Identity gives for the elements that s matches.
func (s Selector) Identity() string { return strings.Join(s.Values, "\x00") }
