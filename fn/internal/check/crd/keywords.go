package crd

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

const intOrString = "x-kubernetes-int-or-string"

// typeName returns the node's type in words, or "" if it takes any.
func typeName(node tree.Map) string {
	if node[intOrString] == true {
		return "an integer or a string"
	}
	switch node["type"] {
	case "object":
		return "a map"
	case "array":
		return "a list"
	case "string":
		return "a string"
	case "integer":
		return "an integer"
	case "number":
		return "a number"
	case "boolean":
		return "true or false"
	}
	return ""
}

func hasType(node tree.Map, v any) bool {
	want := node["type"]
	either := node[intOrString] == true
	switch v.(type) {
	case tree.Map:
		return want == "object"
	case []any:
		return want == "array"
	case bool:
		return want == "boolean"
	case string:
		return want == "string" || either
	}
	f, isNumber := toFloat(v)
	return isNumber && (want == "number" || (want == "integer" || either) && f == math.Trunc(f))
}

// checkType reports whether v has the node's type, and records a violation if not.
func (w *walker) checkType(node tree.Map, v any) bool {
	name := typeName(node)
	if name == "" || hasType(node, v) {
		return true
	}
	hint := report.Words("")
	if node["type"] == "string" && v != nil && tree.IsScalar(v) {
		hint = "; put it in quotes"
	}
	w.fail("type", "must be %s, not %s%s", report.Words(name), report.Value{V: v}, hint)
	return false
}

func toFloat(v any) (float64, bool) {
	switch v := v.(type) {
	case int64:
		return float64(v), true
	case uint64:
		return float64(v), true
	case float64:
		return v, true
	}
	return 0, false
}

func (w *walker) enum(node tree.Map, v any) {
	values := tree.At[[]any](node, "enum")
	if len(values) == 0 || holdsVariable(v) {
		return
	}
	text := tree.JSON(withAllDefaults(node, v)) // as JSON, 1.0 equals 1
	if slices.ContainsFunc(values, func(value any) bool { return tree.JSON(value) == text }) {
		return
	}
	names := texts(values)
	args := []any{"", report.Value{V: v}}
	format := "must be one of %s, not %s"
	hint := suggestValue(tree.Text(v), names)
	if hint != "" {
		format, args = format+"%s", append(args, report.Data(hint)) // a near name gives the value away
	}
	for i, name := range names {
		if name == "" {
			names[i] = `""`
		}
	}
	args[0] = report.List(names)
	w.add("enum", report.Faultf(format, args...).WithID(report.UnknownField))
}

// suggestValue also offers a name that the value only extends, as "warning" does "warn".
func suggestValue(value string, names []string) string {
	const shortest = 3
	hint := schema.Suggest(value, names)
	for _, name := range names {
		if hint == "" && len(name) >= shortest && strings.HasPrefix(strings.ToLower(value), strings.ToLower(name)) {
			hint = "; did you mean " + strconv.Quote(name) + "?"
		}
	}
	return hint
}

func (w *walker) text(node tree.Map, text string) {
	if tree.HoldsVariable(text) {
		return
	}
	w.count(node, "minLength", "maxLength", utf8.RuneCountInString(text), "character")
	pattern := tree.At[string](node, "pattern")
	if pattern != "" {
		compiled := regexpFor(pattern)
		if compiled != nil && !compiled.MatchString(text) {
			w.fail("pattern", "must match %s, not %s", report.Shorten(pattern, 300), report.Value{V: text})
		}
	}
	valid, description := checkFormat(tree.At[string](node, "format"), text)
	if !valid {
		w.fail("format", "must be %s, not %s", report.Words(description), report.Value{V: text})
	}
}

// regexps holds a *regexp.Regexp for each pattern that was used.
var regexps sync.Map

// regexpFor returns nil for a pattern that does not compile.
func regexpFor(pattern string) *regexp.Regexp {
	cached, found := regexps.Load(pattern)
	if !found {
		cached, _ = regexp.Compile(pattern)
		regexps.Store(pattern, cached)
	}
	return cached.(*regexp.Regexp)
}

// count checks a size against the two keywords that limit it.
func (w *walker) count(node tree.Map, minKeyword, maxKeyword string, size int, unit string) {
	fail := func(keyword string, side report.Words, limit float64) {
		units := report.Words(unit)
		if limit != 1 {
			units += "s"
		}
		w.fail(keyword, "must have %s %d %s, not %d", side, int(limit), units, size)
	}
	least, limited := toFloat(node[minKeyword])
	if limited && float64(size) < least {
		fail(minKeyword, "at least", least)
	}
	most, limited := toFloat(node[maxKeyword])
	if limited && float64(size) > most {
		fail(maxKeyword, "at most", most)
	}
}

func (w *walker) number(node tree.Map, v any) {
	f, _ := toFloat(v)
	value := report.Value{V: v}
	least, hasLeast := toFloat(node["minimum"])
	most, hasMost := toFloat(node["maximum"])
	_, isInt64 := v.(int64)
	switch {
	case hasLeast && (f < least || f == least && node["exclusiveMinimum"] == true):
		w.fail("minimum", "must be %s, not %s", rangeOf(node), value)
	case hasMost && (f > most || f == most && node["exclusiveMaximum"] == true):
		w.fail("maximum", "must be %s, not %s", rangeOf(node), value)
	case node["type"] == "integer" && node["format"] == "int32" && (f < math.MinInt32 || f > math.MaxInt32):
		w.fail("format", "must be a 32-bit integer, from -2147483648 to 2147483647, not %s", value)
		w.found[len(w.found)-1].ID = report.Broken // the server takes it, and the operator cannot read it
	case (node["type"] == "integer" || node[intOrString] == true) && !isInt64 && math.Abs(f) >= math.MaxInt64:
		w.fail("format", "must be a 64-bit integer, not %s", value)
	}
	const tolerance = 1e-9 // 0.3 is a multiple of 0.1
	factor, _ := toFloat(node["multipleOf"])
	if factor > 0 && math.Abs(math.Remainder(f, factor)) > tolerance*factor {
		w.fail("multipleOf", "must be a multiple of %s, not %s", tree.Text(node["multipleOf"]), value)
	}
}

// rangeOf says which numbers a node takes.
func rangeOf(node tree.Map) string {
	var sides []string
	side := func(limit, exclusive any, closed, open string) {
		switch {
		case limit == nil:
		case exclusive == true:
			sides = append(sides, open+tree.Text(limit))
		default:
			sides = append(sides, closed+tree.Text(limit))
		}
	}
	side(node["minimum"], node["exclusiveMinimum"], "at least ", "more than ")
	side(node["maximum"], node["exclusiveMaximum"], "at most ", "less than ")
	return strings.Join(sides, " and ")
}

// duplicates checks a list whose x-kubernetes-list-type is set or map.
func (w *walker) duplicates(node tree.Map, list []any) {
	listType := node["x-kubernetes-list-type"]
	keys := texts(node["x-kubernetes-list-map-keys"])
	isMap := listType == "map" && len(keys) > 0
	if !isMap && listType != "set" {
		return
	}
	items := tree.At[tree.Map](node, "items")
	seen := make(map[string]bool, len(list))
	for i, element := range list {
		var identity any
		fields, hasFields := element.(tree.Map)
		switch {
		case !isMap:
			identity = withAllDefaults(items, element)
		case hasFields:
			identity = pick(withDefaults(items, fields), keys)
		default:
			continue // its type is wrong
		}
		text := tree.JSON(identity)
		if seen[text] {
			fault := report.Faultf("%s is in the list twice; the items must differ", report.Value{V: identity})
			if isMap {
				fault = report.Faultf("%s is in the list twice; the items must differ in %s", report.Value{V: identity}, strings.Join(keys, " or "))
			}
			w.add("duplicate", fault.Under(strconv.Itoa(i)).WithID(report.Invalid))
		}
		seen[text] = true
	}
}

func pick(object tree.Map, keys []string) tree.Map {
	picked := tree.Map{}
	for _, key := range keys {
		if object[key] != nil {
			picked[key] = object[key]
		}
	}
	return picked
}
