package merge

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// flagName returns the name in --name or --name=value, or "" if the argument is no flag.
func flagName(arg any) string {
	text, _ := arg.(string)
	name, _, _ := strings.Cut(text, "=")
	bare := strings.TrimLeft(name, "-")
	if bare == name || bare == "" || bare[0] >= '0' && bare[0] <= '9' {
		return ""
	}
	return name
}

// option is a flag with the argument after it, if that may be its value, or an
// argument that is no flag.
type option struct {
	name string
	args []any
}

// value returns the text of the flag's value, and whether it has one.
func (o option) value() (string, bool) {
	if len(o.args) == 2 {
		return tree.Text(o.args[1]), true
	}
	_, value, found := strings.Cut(tree.Text(o.args[0]), "=")
	return value, found
}

func (o option) isSwitch() bool {
	value, given := o.value()
	return !given || value == "true" || value == "false"
}

// options groups the arguments before any "--", and returns the rest as they are.
func options(args []any) (grouped []option, rest []any) {
	for len(args) > 0 && args[0] != "--" {
		o := option{flagName(args[0]), args[:1]}
		if o.name == args[0] && len(args) > 1 && flagName(args[1]) == "" && args[1] != "--" {
			o.args = args[:2]
		}
		grouped, args = append(grouped, o), args[len(o.args):]
	}
	return grouped, args
}

// mergeFlags replaces each flag of the base that the patch names, where it
// stands, and adds the patch's other arguments at the end, before any "--".
func mergeFlags(base, patch []any) ([]any, *report.Fault) {
	have, rest := options(base)
	want, wantRest := options(patch)
	wanted, count := map[string][]option{}, map[string]int{}
	for _, o := range want {
		wanted[o.name] = append(wanted[o.name], o)
	}
	for _, o := range have {
		count[o.name]++
	}
	merged, placed := make([]any, 0, len(base)+len(patch)), map[string]bool{}
	for _, o := range have {
		replacements := wanted[o.name]
		switch {
		case o.name == "" || replacements == nil:
			merged = append(merged, o.args...)
			continue
		case count[o.name] > 1 && len(replacements) == 1:
			return nil, report.Faultf("the list has the flag %v %d times, so it is not clear which one is meant; "+
				"give them all, or add one with `- $patch: append`", report.Value{V: o.name}, count[o.name])
		case !placed[o.name]:
			for _, r := range replacements {
				merged = append(merged, r.args...)
			}
			placed[o.name] = true
		}
		if replacements[0].isSwitch() && !o.isSwitch() {
			merged = append(merged, o.args[1:]...) // what follows a switch is not its value
		}
	}
	present := setOf(base)
	followsNewFlag := false // and so may be its second value
	for _, o := range want {
		if o.name != "" {
			followsNewFlag = !placed[o.name] && len(o.args) == 2
		}
		if o.name == "" && (followsNewFlag || !present[contentID(o.args[0])]) || o.name != "" && !placed[o.name] {
			merged = append(merged, o.args...)
		}
	}
	return slices.Concat(merged, appendMissing(rest, wantRest)), nil
}

// appendArguments adds the elements that a list lacks. A flag and the values after it
// count as one, so none is left out because it is there beside another flag.
func appendArguments(base, more []any) []any {
	isFlag := func(arg any) bool { return flagName(arg) != "" }
	first := slices.IndexFunc(more, isFlag)
	if first < 0 {
		return appendMissing(base, more)
	}
	merged := appendMissing(base, more[:first])
	places := map[string][]int{}
	for i, arg := range merged {
		places[contentID(arg)] = append(places[contentID(arg)], i)
	}
	for rest := more[first:]; len(rest) > 0; {
		length := 1
		for length < len(rest) && !isFlag(rest[length]) && rest[0] == flagName(rest[0]) {
			length++
		}
		run, id := rest[:length], contentID(rest[0])
		standsAt := func(i int) bool { return slices.EqualFunc(run, merged[i:min(i+length, len(merged))], tree.Equal) }
		if !slices.ContainsFunc(places[id], standsAt) {
			places[id], merged = append(places[id], len(merged)), append(merged, run...)
		}
		rest = rest[length:]
	}
	return merged
}
