package derive

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// In a command line, most words mean something only in their place. Adding or removing
// one by itself could turn a variant's own line into another, so such a change is made
// to the whole list, whose guard then finds the conflict.

func isCommandLine(path tree.Path) bool {
	key := strings.ToLower(path.Last())
	return key == "command" || strings.HasSuffix(key, "args")
}

func isFlag(word any) bool { return strings.HasPrefix(tree.At[string](word), "-") }

// standsAlone reports whether a word of a command line is a flag that has no value after it.
func standsAlone(word any, line []any) bool {
	next := slices.IndexFunc(line, func(v any) bool { return tree.Equal(v, word) }) + 1
	return isFlag(word) && (strings.Contains(tree.Text(word), "=") || next == len(line) || isFlag(line[next]))
}

// withWholeCommandLines puts one change in place of all those to a command line, unless each is of a flag that stands alone.
func withWholeCommandLines(changes []tree.Change, old, now any) (result []tree.Change) {
	lineAt := func(v any, c tree.Change) []any {
		line, _ := c.Path.Parent().Lookup(v)
		return tree.At[[]any](line)
	}
	lineOf := func(c tree.Change) string {
		if !c.InList || !isCommandLine(c.Path.Parent()) {
			return ""
		}
		return c.Path.Parent().String()
	}
	whole := map[string]bool{}
	for _, c := range changes {
		word, in := c.New, now
		if c.Op == tree.Removed {
			word, in = c.Old, old
		}
		if lineOf(c) != "" && tree.IsScalar(word) && !standsAlone(word, lineAt(in, c)) {
			whole[lineOf(c)] = true
		}
	}
	done := map[string]bool{}
	for _, c := range changes {
		line := lineOf(c)
		switch {
		case !whole[line]:
			result = append(result, c)
		case done[line]:
		case lineAt(old, c) == nil:
			result = append(result, tree.Change{Op: tree.Added, Path: c.Path.Parent(), New: lineAt(now, c), InNew: true})
		default:
			result = append(result, tree.Change{Op: tree.Changed, Path: c.Path.Parent(), Old: lineAt(old, c), New: lineAt(now, c)})
		}
		done[line] = true
	}
	return result
}

// addsOnlyFlag reports whether a change adds a flag that its new line has only once. A variant's own value for it is a conflict.
func addsOnlyFlag(c tree.Change, now any) bool {
	line, _ := c.Path.Parent().Lookup(now)
	return tree.FlagName(c.New) != "" && tree.RivalFlag(tree.At[[]any](line), c.New) == nil
}
