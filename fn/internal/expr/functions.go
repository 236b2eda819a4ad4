package expr

import (
	"fmt"
	"strconv"
	"strings"
	"text/template"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// jsonText is the result of toJson.
type jsonText string

func (r *run) functions() template.FuncMap {
	return template.FuncMap{
		"_get": get, "_need": r.need, "_test": test, "_print": r.print, "_tick": r.tick,
		"default": orDefault, "required": required, "toJson": r.toJSON, "int": toInt, "index": index, "printf": r.printf,
		"lookup": r.lookup, "objects": r.objects, "configHash": r.configHash,
		"print": r.joiner(fmt.Sprint), "println": r.joiner(fmt.Sprintln),
		"html": r.joiner(template.HTMLEscaper), "js": r.joiner(template.JSEscaper), "urlquery": r.joiner(template.URLQueryEscaper),
		"eq": r.equalsAny, "ne": r.differs, "lt": r.ordering(-1), "le": r.ordering(-1, 0), "gt": r.ordering(1), "ge": r.ordering(0, 1),
	}
}

func (r *run) tick(steps int) (string, error) {
	r.steps += steps
	if r.steps > report.MaxSteps {
		return "", report.ErrSteps
	}
	return "", nil
}

func toInt(v any) (int64, error) {
	if isAbsent(v) {
		return 0, nil
	}
	i, err := strconv.ParseInt(tree.Text(v), 10, 64)
	if err != nil {
		return 0, report.Faultf("int needs a whole number, not %v", report.Value{V: v})
	}
	return i, nil
}

// spend counts a string that a function is about to build, or has built.
func (r *run) spend(size int) error {
	r.built += size
	if size > report.MaxBuilt || r.built > 32*report.MaxBuilt {
		return report.ErrBuilt
	}
	return nil
}

func (r *run) toJSON(v any) (jsonText, error) {
	text := tree.JSON(orEmpty(v))
	return jsonText(text), r.spend(len(text))
}

// arguments replaces absent keys, and returns the most that any one prints.
func arguments(args []any) (longest int, err error) {
	for i, arg := range args {
		args[i] = orEmpty(arg)
		if !tree.IsScalar(args[i]) {
			return 0, report.Faultf("%v cannot be printed as text; use toJson or range", report.Words(schema.Describe(arg)))
		}
		longest = max(longest, len(tree.Text(args[i])))
	}
	return longest, nil
}

func (r *run) joiner(join func(...any) string) func(...any) (string, error) {
	return func(args ...any) (string, error) {
		longest, err := arguments(args)
		if err != nil {
			return "", err
		}
		if longest*len(args) > 8*report.MaxBuilt {
			return "", report.ErrBuilt
		}
		text := join(args...)
		return text, r.spend(len(text))
	}
}

var (
	wideVerb = lazyregexp.New(`%[^a-zA-Z%]*(\*|[0-9]{4})`)
	badVerb  = lazyregexp.New(`%!\w?\(`)
)

func (r *run) printf(format string, args ...any) (string, error) {
	const widest = 1_000_000 // fmt allows no more
	longest, err := arguments(args)
	if err != nil {
		return "", err
	}
	if strings.Count(format, "%")*(longest+1000)+len(wideVerb().FindAllString(format, -1))*widest > 8*report.MaxBuilt {
		return "", report.ErrBuilt
	}
	text := fmt.Sprintf(format, args...)
	if strings.Contains(text, "%!") && len(badVerb().FindAllString(text, -1)) > len(badVerb().FindAllString(fmt.Sprint(args...), -1)) {
		return "", report.Faultf("printf %v does not fit its arguments; %%v prints any value", report.Value{V: format})
	}
	return text, r.spend(len(text))
}
