package expr

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// absent is the value of a key that is missing or null. To text/template it is
// an empty list, so it is false and has nothing to range over. It keeps the
// key's name just past its end.
type absent []string

func absentKey(name string) absent { return absent{name}[:0] }

func (a absent) name() string { return a[:1][0] }

// jsonText is the result of toJson.
type jsonText string

func (r *run) functions() template.FuncMap {
	return template.FuncMap{
		"_get": get, "_print": r.print, "_tick": r.tick,
		"default": orDefault, "required": required, "toJson": r.toJSON, "index": index, "printf": r.printf,
		"print": r.joiner(fmt.Sprint), "println": r.joiner(fmt.Sprintln),
		"html": r.joiner(template.HTMLEscaper), "js": r.joiner(template.JSEscaper), "urlquery": r.joiner(template.URLQueryEscaper),
		"eq": equalsAny, "ne": comparison(-1, 1), "lt": comparison(-1), "le": comparison(-1, 0), "gt": comparison(1), "ge": comparison(0, 1),
	}
}

// present returns v, or "" for an absent key, which it notes.
func (r *run) present(v any) any {
	a, isAbsent := v.(absent)
	if isAbsent && len(r.missing) < 100 && !slices.Contains(r.missing, a.name()) {
		r.missing = append(r.missing, a.name())
	}
	if isAbsent || v == nil {
		return ""
	}
	return v
}

func (r *run) tick() (string, error) {
	if time.Now().After(r.deadline) {
		return "", report.ErrRunaway
	}
	return "", nil
}

func get(source string, v any, keys string) (any, error) {
	for key := range strings.SplitSeq(keys, ".") {
		switch parent := v.(type) {
		case tree.Map:
			v = parent[key]
		case nil, absent:
			v = nil
		default:
			return nil, report.Faultf("in {{ %v }}, %q is sought in %v", source, key, report.Words(schema.Describe(v)))
		}
	}
	if v == nil {
		return absentKey(source), nil
	}
	return v, nil
}

func index(v any, keys ...any) (any, error) {
	for _, key := range keys {
		i, isNumber := number(key)
		switch parent := v.(type) {
		case tree.Map:
			v = parent[fmt.Sprint(key)]
		case []any:
			if !isNumber || i < 0 || int(i) >= len(parent) {
				return nil, report.Faultf("index %v is not in a list of %d elements", report.Value{V: key}, len(parent))
			}
			v = parent[int(i)]
		case absent:
			return parent, nil
		default:
			return nil, report.Faultf("index needs a map or a list, not %v", report.Words(schema.Describe(v)))
		}
		if v == nil {
			return absentKey(fmt.Sprintf("the key %q", fmt.Sprint(key))), nil
		}
	}
	return v, nil
}

func isEmpty(v any) bool {
	truth, _ := template.IsTrue(v)
	return !truth
}

// isUnset is true of what was never given a value. Unlike Sprig, it is false of
// 0 and false, so that `replicas: 0` does not turn into a default.
func isUnset(v any) bool {
	_, isNumber := number(v)
	return isEmpty(v) && !isNumber && v != false
}

func orDefault(fallback, v any) any {
	if isUnset(v) {
		return fallback
	}
	return v
}

func required(message string, v any) (any, error) {
	if a, ok := v.(absent); ok {
		return nil, report.Faultf("%v is required: %v", a.name(), message)
	}
	if isUnset(v) {
		return nil, report.Faultf("a required value is empty: %v", message)
	}
	return v, nil
}

// spend counts a string that a function is about to build, or has built.
func (r *run) spend(size int) error {
	if r.built += size; size > report.MaxBuilt || r.built > 32*report.MaxBuilt {
		return report.ErrBuilt
	}
	return nil
}

func (r *run) toJSON(v any) (jsonText, error) {
	text := tree.JSON(r.present(v))
	return jsonText(text), r.spend(len(text))
}

// arguments replaces absent keys, and returns the most that any one prints.
func (r *run) arguments(args []any) (longest int) {
	for i, arg := range args {
		args[i] = r.present(arg)
		longest = max(longest, len(tree.Text(args[i])))
	}
	return longest
}

func (r *run) joiner(join func(...any) string) func(...any) (string, error) {
	return func(args ...any) (string, error) {
		if r.arguments(args)*len(args) > 8*report.MaxBuilt {
			return "", report.ErrBuilt
		}
		text := join(args...)
		return text, r.spend(len(text))
	}
}

var (
	wideVerb = regexp.MustCompile(`%[^a-zA-Z%]*(\*|[0-9]{4})`)
	badVerb  = regexp.MustCompile(`%!\w?\(`)
)

func (r *run) printf(format string, args ...any) (string, error) {
	const widest = 1_000_000 // fmt allows no more
	longest := r.arguments(args)
	if strings.Count(format, "%")*(longest+1000)+len(wideVerb.FindAllString(format, -1))*widest > 8*report.MaxBuilt {
		return "", report.ErrBuilt
	}
	text := fmt.Sprintf(format, args...)
	if strings.Contains(text, "%!") && len(badVerb.FindAllString(text, -1)) > len(badVerb.FindAllString(fmt.Sprint(args...), -1)) {
		return "", report.Faultf("printf %v does not fit its arguments; %%v prints any value", report.Value{V: format})
	}
	return text, r.spend(len(text))
}

func number(v any) (float64, bool) {
	switch value := reflect.ValueOf(v); {
	case value.CanInt():
		return float64(value.Int()), true
	case value.CanUint():
		return float64(value.Uint()), true
	case value.CanFloat():
		return value.Float(), true
	}
	return 0, false
}

// compare orders two scalars of one type. An absent key is that type's zero.
func compare(a, b any) (int, error) {
	x, aIsNumber := number(a)
	y, bIsNumber := number(b)
	switch {
	case aIsNumber && bIsNumber && x == y:
		return strings.Compare(tree.Text(a), tree.Text(b)), nil // large integers differ past a float's digits
	case (aIsNumber || isAbsent(a)) && (bIsNumber || isAbsent(b)):
		return cmp.Compare(x, y), nil
	case isAbsent(a) || isAbsent(b):
		return strings.Compare(strconv.FormatBool(!isEmpty(a)), strconv.FormatBool(!isEmpty(b))), nil
	case schema.Describe(a) == schema.Describe(b) && aIsNumber == bIsNumber:
		return strings.Compare(tree.Text(a), tree.Text(b)), nil
	}
	return 0, report.Faultf("%v and %v have different types and cannot be compared; cluster values are always strings",
		report.Value{V: a}, report.Value{V: b})
}

func isAbsent(v any) bool {
	_, ok := v.(absent)
	return ok || v == nil
}

func comparison(outcomes ...int) func(a, b any) (bool, error) {
	return func(a, b any) (bool, error) {
		order, err := compare(a, b)
		return slices.Contains(outcomes, order), err
	}
}

func equalsAny(a, first any, others ...any) (bool, error) {
	for _, b := range append([]any{first}, others...) {
		if order, err := compare(a, b); order == 0 || err != nil {
			return err == nil, err
		}
	}
	return false, nil
}
