package expr

import (
	"fmt"
	"strings"
	"text/template"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// absent is the value of a key that is missing or null. To text/template it is
// an empty list, so it is false and has nothing to range over. It keeps what is
// known of the key just past its end.
type absent []missingKey

type missingKey struct {
	// source is how the template spells it.
	source string
	// key is the first on its way that was not found, and parent the map that lacks it.
	key    string
	parent tree.Map
}

func absentKey(source, key string, parent tree.Map) absent {
	return absent{{source, key, parent}}[:0]
}

func (a absent) missing() missingKey { return a[:1][0] }

func isAbsent(v any) bool {
	_, ok := v.(absent)
	return ok || v == nil
}

// need passes on any value but that of a missing key, unless those are allowed.
func (r *run) need(v any) (any, error) {
	a, isAbsent := v.(absent)
	if !isAbsent || r.allowMissing {
		return v, nil
	}
	m := a.missing()
	hint := schema.Suggest(m.key, tree.Keys(m.parent))
	if hint == "" {
		hint = " (the keys there are [" + report.List(tree.Keys(m.parent)) + "]); if it may be, use default or if"
	}
	return nil, report.Faultf("%v is missing%v", m.source, hint).WithID(report.MissingKey)
}

// orEmpty returns v, or "" for an absent key.
func orEmpty(v any) any {
	if isAbsent(v) {
		return ""
	}
	return v
}

// test passes on a value that is about to be tested for truth.
func test(source string, v any) (any, error) {
	if text, _ := v.(string); strings.EqualFold(text, "false") {
		fix := "write eq " + source + ` "true"`
		if strings.HasPrefix(source, "and ") || strings.HasPrefix(source, "or ") {
			fix = `write each such operand as (eq .cluster.KEY "true")`
		} else if strings.Contains(source, " ") && source[0] != '(' {
			fix = "write eq (" + source + `) "true"`
		}
		return nil, report.Faultf(`%v is the string "false", which a template takes for true; %v`, source, fix)
	}
	return v, nil
}

func get(source string, v any, keys string) (any, error) {
	for key := range strings.SplitSeq(keys, ".") {
		switch parent := v.(type) {
		case tree.Map:
			v = parent[key]
			if v == nil {
				return absentKey(source, key, parent), nil
			}
		case nil, absent:
			return absentKey(source, key, nil), nil
		default:
			return nil, report.Faultf("in {{ %v }}, %q is sought in %v", source, key, report.Words(schema.Describe(v)))
		}
	}
	return v, nil
}

func index(v any, keys ...any) (any, error) {
	for _, key := range keys {
		i, isNumber := number(key)
		name, container := fmt.Sprint(orEmpty(key)), v
		switch parent := v.(type) {
		case tree.Map:
			v = parent[name]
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
			return absentKey(fmt.Sprintf("the key %q", name), name, tree.At[tree.Map](container)), nil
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
		m := a.missing()
		return nil, report.Faultf("%v is required: %v%v", m.source, report.Data(message), schema.Suggest(m.key, tree.Keys(m.parent)))
	}
	if isUnset(v) {
		return nil, report.Faultf("a required value is empty: %v", report.Data(message))
	}
	return v, nil
}
