package expr

import "github.com/release-fn/release-fn/fn/internal/tree"

// cleanedValues is the variable "values" as it was given, and without its null fields.
type cleanedValues struct{ given, cleaned any }

// withoutNulls returns the variables with no null field in what the expression reads of them.
func (e *Expression) withoutNulls(variables tree.Map) tree.Map {
	given, last := variables["values"], e.values.Load()
	isKnown := last != nil && tree.Same(last.given, given)
	for _, keys := range e.Reads {
		if !isKnown || keys[0] != "values" {
			variables = withoutNulls(variables, keys).(tree.Map)
		}
	}
	switch {
	case !isKnown:
		e.values.Store(&cleanedValues{given, variables["values"]})
	case !tree.Same(last.cleaned, given):
		variables = tree.With(variables, last.cleaned, "values")
	}
	return variables
}

// withoutNulls leaves out the null fields on the way along the keys, and all of
// those under their end. To CEL, as to Kubernetes, a null field is absent.
func withoutNulls(v any, keys []string) any {
	switch v := v.(type) {
	case tree.Map:
		cleaned := v
		clean := func(key string, field any, rest []string) {
			now := withoutNulls(field, rest)
			if now != nil && tree.Same(now, field) {
				return
			}
			if tree.Same(cleaned, v) {
				cleaned = tree.Clone(v)
			}
			cleaned[key] = now
			if now == nil {
				delete(cleaned, key)
			}
		}
		if len(keys) == 0 {
			for key, field := range v {
				clean(key, field, nil)
			}
		} else if field, present := v[keys[0]]; present {
			clean(keys[0], field, keys[1:])
		}
		return cleaned
	case []any:
		return tree.MapList(v, func(element any) any { return withoutNulls(element, nil) })
	}
	return v
}
