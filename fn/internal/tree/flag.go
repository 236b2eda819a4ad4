package tree

import "strings"

// FlagName returns the name in --name or --name=value, or "" if the argument is no flag.
func FlagName(arg any) string {
	text, _ := arg.(string)
	name, _, _ := strings.Cut(text, "=")
	bare := strings.TrimLeft(name, "-")
	if bare == name || bare == "" || bare[0] >= '0' && bare[0] <= '9' {
		return ""
	}
	return name
}

// RivalFlag returns another argument of a command line that sets the same flag as arg, or nil.
func RivalFlag(line []any, arg any) any {
	name := FlagName(arg)
	for _, other := range line {
		if name != "" && FlagName(other) == name && other != arg {
			return other
		}
	}
	return nil
}
