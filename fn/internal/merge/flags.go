package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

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
		o := option{tree.FlagName(args[0]), args[:1]}
		if o.name == args[0] && len(args) > 1 && tree.FlagName(args[1]) == "" && args[1] != "--" {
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
	if fault := checkReach(have, wanted); fault != nil {
		return nil, fault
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
	for _, o := range want {
		// What follows -jar FILE is the program's, and no longer the JVM's.
		if jar := slices.Index(merged, "-jar"); jar >= 0 && !placed[o.name] && isJVMOption(o.name) {
			merged, placed[o.name] = slices.Insert(merged, jar, o.args...), true
		}
	}
	merged = append(merged, missingOptions(base, want, func(o option) bool { return placed[o.name] })...)
	return slices.Concat(merged, appendMissing(rest, wantRest)), nil
}

func isJVMOption(name string) bool {
	return slices.ContainsFunc([]string{"-X", "-D", "-javaagent:"}, func(start string) bool { return strings.HasPrefix(name, start) })
}

// checkReach refuses a flag that merging by name would not set as meant: one that stands inside
// a shell script, and one such as -c KEY=VALUE that may be meant beside another key, or in its place.
func checkReach(have []option, wanted map[string][]option) *report.Fault {
	setting := func(o option) string {
		key, _, found := strings.Cut(tree.Text(o.args[len(o.args)-1]), "=")
		if len(o.args) == 1 || !found || strings.ContainsAny(key, "/:? ") {
			return ""
		}
		return key
	}
	for _, o := range have {
		others := wanted[o.name]
		if len(others) == 1 && setting(o) != "" && setting(others[0]) != "" && setting(o) != setting(others[0]) {
			return report.Faultf("the list has the flag %v for %v, so it is not clear whether that is to stay; give both, or use a jsonPatch to replace it",
				report.Value{V: o.name}, report.Value{V: setting(o)})
		}
		if o.name != "" && o.name != "-c" {
			continue
		}
		for i, word := range strings.Fields(tree.Text(o.args[len(o.args)-1])) {
			if name := tree.FlagName(word); i > 0 && name != "" && wanted[name] != nil {
				return report.Faultf("the flag %v is inside a script, where a new argument would not reach it; use op: substitute", report.Value{V: name})
			}
		}
	}
	return nil
}

// appendArguments adds the elements that a list lacks. A flag and its value count as one.
func appendArguments(base, more []any) []any {
	if !slices.ContainsFunc(more, func(arg any) bool { return tree.FlagName(arg) != "" }) {
		return appendMissing(base, more)
	}
	present, pairs := setOf(base), map[[2]string]bool{}
	for i := 1; i < len(base); i++ {
		pairs[[2]string{contentID(base[i-1]), contentID(base[i])}] = true
	}
	want, rest := options(more)
	added := missingOptions(base, want, func(o option) bool {
		first, last := contentID(o.args[0]), contentID(o.args[len(o.args)-1])
		return len(o.args) == 1 && present[first] || len(o.args) == 2 && pairs[[2]string{first, last}]
	})
	return appendMissing(slices.Concat(base, added), rest)
}

// missingOptions returns the flags that a command line lacks, and the other words that it lacks.
// A word after a new flag and its value may be a second value, as in --rename OLD NEW. It is
// then left out only if the line has it as an operand: last, or by itself after another flag.
func missingOptions(line []any, want []option, hasFlag func(option) bool) (missing []any) {
	present, operandAfter, flag := setOf(line), map[string]string{}, ""
	have, _ := options(line)
	for i, o := range have {
		flag = cmp.Or(o.name, flag)
		if o.name == "" || i == len(have)-1 {
			operandAfter[contentID(o.args[len(o.args)-1])] = flag
		}
	}
	newFlag := ""
	for _, o := range want {
		id := contentID(o.args[0])
		isThere := present[id]
		switch {
		case o.name != "":
			isThere, newFlag = hasFlag(o), ""
			if !isThere && len(o.args) == 2 {
				newFlag = o.name
			}
		case newFlag != "":
			earlier, isOperand := operandAfter[id]
			isThere = isOperand && earlier != newFlag && o.args[0] != ""
		}
		if !isThere {
			missing = append(missing, o.args...)
		}
	}
	return missing
}
