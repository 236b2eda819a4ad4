package expr

import (
	"strconv"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Typed gives printed text the type t of its field, or else the type of the old
// value that it replaces. With neither, unquoted text is read as YAML if it is
// spelt the same afterwards. Text that does not fit stays text, and none is null.
func Typed(text string, t *kube.Type, old any, unquoted bool) any {
	v, _ := manifest.Resolve(text)
	if t.IsKnown() {
		return ofType(text, v, t)
	}
	keepsSpelling := v != nil && tree.Text(v) == text
	_, isBool := v.(bool)
	switch old.(type) {
	case string:
		return text
	case bool:
		return ofType(text, v, &kube.Type{Kind: kube.Boolean})
	case int64, uint64, float64, version:
		if keepsSpelling && !isBool || v != nil && old != (version{}) && decimal().MatchString(text) {
			return v
		}
		return text
	}
	if unquoted && keepsSpelling {
		return v
	}
	return text
}

// version stands for a number in which a last 0 counts, as in 1.10.
type version struct{}

// Replaced returns the old value under a key, for Typed. A number is a version if its key says so.
func Replaced(key string, old any) any {
	if _, isNumber := number(old); !isNumber {
		return old
	}
	if manifest.IsVersionKey(key) {
		return version{}
	}
	return old
}

// decimal matches a number with a fraction, such as 0.50, and not 007 or 12e4.
var decimal = lazyregexp.New(`^-?(0|[1-9][0-9]*)\.[0-9]+$`)

// ofType returns text, which YAML reads as v, as a value of type t if it can be one.
func ofType(text string, v any, t *kube.Type) any {
	switch t.Kind {
	case kube.Integer, kube.Number:
		if v != nil && t.Accepts(v) {
			return v
		}
	case kube.IntOrString:
		if v != nil && t.Accepts(v) && tree.Text(v) == text {
			return v
		}
	case kube.Boolean:
		b, err := strconv.ParseBool(text)
		if err == nil && len(text) > 1 {
			return b
		}
	}
	return text
}
