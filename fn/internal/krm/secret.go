package krm

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// publicKeys are the keys of a map of kind Secret that hold none of its values.
// Those of the second line belong to a reference, such as {kind: Secret, name: tls}.
var publicKeys = []string{
	"apiVersion", "kind", "type", "immutable", "metadata",
	"name", "namespace", "group", "apiGroup", "optional", "valuesKey", "targetPath",
}

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// secretKind finds a Secret in text that cannot be parsed, such as a template.
var secretKind = lazyregexp.New(`\bkind["']?\s*:\s*["']?Secret\b`)

func isSecret(v any) bool { return tree.At[string](v, "kind") == "Secret" }

// Withhold returns v with report.Withheld in place of the values of every map
// of kind Secret within it, of each annotation of such a map that holds a
// document, and of each string that holds a Secret. It also reports whether
// there were any.
func Withhold(v any) (shown any, withheld bool) {
	switch v := v.(type) {
	case string:
		if holdsSecret(v) {
			return report.Withheld, true
		}
	case []any:
		list := slices.Clone(v)
		for i, element := range v {
			var hidden bool
			list[i], hidden = Withhold(element)
			withheld = withheld || hidden
		}
		if withheld {
			return list, true
		}
	case tree.Map:
		return withholdInMap(v)
	}
	return v, false
}

func withholdInMap(m tree.Map) (shown tree.Map, withheld bool) {
	shown = m
	secret := isSecret(m)
	for key, v := range m {
		inner, hidden := Withhold(v)
		if secret && !slices.Contains(publicKeys, key) {
			inner, hidden = withholdValues(v), true
		}
		if hidden && !withheld {
			shown, withheld = tree.Clone(m), true
		}
		if hidden {
			shown[key] = inner
		}
	}
	if secret {
		for _, key := range documentAnnotations(m) {
			shown, withheld = tree.With(shown, report.Withheld, "metadata", "annotations", key), true
		}
	}
	return shown, withheld
}

// withholdValues leaves only the keys of a Secret's data.
func withholdValues(v any) any {
	data, isMap := v.(tree.Map)
	if !isMap {
		return report.Withheld
	}
	shown := make(tree.Map, len(data))
	for key := range data {
		shown[key] = report.Withheld
	}
	return shown
}

// documentAnnotations returns the keys of an object's annotations that hold a
// map or a list, or text that may be a broken one.
func documentAnnotations(object any) (keys []string) {
	for key, v := range tree.At[tree.Map](object, "metadata", "annotations") {
		text, _ := v.(string)
		values, ok := documentsIn(text)
		broken := !ok && strings.ContainsAny(text, "{[\n")
		if key == lastApplied || !tree.IsScalar(v) || broken || len(values) > 0 {
			keys = append(keys, key)
		}
	}
	return keys
}

// documentsIn returns the maps and lists that text holds, and whether it is YAML or JSON.
func documentsIn(text string) (values []any, ok bool) {
	docs, err := manifest.Documents(manifest.File{Text: text})
	for _, doc := range docs {
		if !tree.IsScalar(doc.Value) {
			values = append(values, doc.Value)
		}
	}
	return values, err == nil
}

func holdsSecret(text string) bool {
	if !strings.Contains(text, "Secret") || !strings.Contains(text, "kind") {
		return false
	}
	values, ok := documentsIn(text)
	if !ok {
		return secretKind().MatchString(text)
	}
	_, withheld := Withhold(values)
	return withheld
}

// IsSecretAt reports whether a keyed path leads to or into a place that
// Withhold hides. The path may go on inside a string, and its last keys need not
// be there. A path that ends at a whole Secret, or above one, does not count:
// pass its value through Withhold.
func IsSecretAt(object any, path tree.Path) bool {
	if text, isString := object.(string); isString {
		if !holdsSecret(text) {
			return false
		}
		values, ok := documentsIn(text)
		return len(path) == 0 || !ok || len(values) != 1 || IsSecretAt(values[0], path)
	}
	if len(path) == 0 {
		return false
	}
	if isSecret(object) && isWithheldInSecret(object, path) {
		return true
	}
	child, found := path[:1].Lookup(object)
	return found && IsSecretAt(child, path[1:])
}

// isWithheldInSecret also counts the maps above a withheld annotation, since
// their values alone do not show that they belong to a Secret.
func isWithheldInSecret(secret any, path tree.Path) bool {
	if !slices.Contains(publicKeys, path[0]) {
		return true
	}
	return path[0] == "metadata" && slices.ContainsFunc(documentAnnotations(secret), func(key string) bool {
		annotation := tree.Path{"metadata", "annotations", key}
		n := min(len(path), len(annotation))
		return slices.Equal(path[:n], annotation[:n])
	})
}

// SecretValues returns the forms in which a template may have put a Secret's values
// in another place, such as a key or a path.
func SecretValues(secret tree.Map) (values []string) {
	const shortest = 5 // anything shorter would match our own words
	for _, field := range []string{"data", "stringData"} {
		entries := tree.At[tree.Map](secret, field)
		for _, key := range tree.Keys(entries) {
			text := tree.Text(entries[key])
			decoded, _ := base64.StdEncoding.DecodeString(text)
			for _, form := range []string{text, tree.Escape(text), string(decoded)} {
				form = strings.TrimSpace(form)
				if len(form) >= shortest {
					values = append(values, form)
				}
			}
		}
	}
	return values
}
