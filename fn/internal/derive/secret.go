package derive

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// secretAdvice ends each error about a Secret.
const secretAdvice = ", and a Release must not hold a Secret's values; leave it out of both sides, or give --with-secrets"

func hasSecret(v any) bool {
	_, withheld := krm.Withhold(v)
	return withheld
}

// showsSecret reports whether a patch between two objects would hold a value of
// a Secret that is nested in them, or would change one.
func showsSecret(ops []any, old, now tree.Map) bool {
	if !hasSecret(old) && !hasSecret(now) {
		return false
	}
	return slices.ContainsFunc(ops, func(op any) bool {
		path, _ := tree.ParsePath(tree.At[string](op, "path")) // it has been applied
		from, _ := tree.ParsePath(tree.At[string](op, "from"))
		value, was := tree.Get(op, "value"), tree.Get(op, "was")
		if hasSecret(value) || hasSecret(was) || slices.ContainsFunc(slices.Concat(path, from), selectsSecret) {
			return true
		}
		removed, _ := path.Lookup(old)
		if tree.Get(op, "op") == "remove" && was == nil && hasSecret(removed) {
			return false // a whole Secret, or a whole copy of one, is removed unseen
		}
		return krm.IsSecretAt(old, path) || krm.IsSecretAt(now, path)
	})
}

// selectsSecret reports whether a token names an element by text that holds a Secret.
func selectsSecret(token string) bool {
	selector, _ := tree.ParseSelector(token)
	return slices.ContainsFunc(selector.Values, func(text string) bool { return hasSecret(text) })
}
