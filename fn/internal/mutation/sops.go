package mutation

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/check"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// plainValuesUnderSOPS finds each plain value in the part of an object that SOPS has encrypted,
// after which none of the object can be decrypted.
func plainValuesUnderSOPS(before, after tree.Map) (found []check.Finding) {
	settings := tree.At[tree.Map](after, "sops")
	if settings["mac"] == nil {
		return nil
	}
	t, _ := kube.ForKind(tree.At[string](after, "apiVersion"), tree.At[string](after, "kind"))
	isEncrypted := encryptedPart(settings)
	var visit func(path tree.Path, v any)
	visit = func(path tree.Path, v any) {
		switch v := v.(type) {
		case tree.Map:
			for _, key := range tree.Keys(v) {
				visit(path.Child(key), v[key])
			}
		case []any:
			for i, element := range v {
				visit(path.Child(tree.Address(v, i, nil)), element)
			}
		default:
			if v != nil && v != "" && !strings.HasPrefix(tree.Text(v), "ENC[") && isEncrypted(path) {
				fault := report.Faultf("this value is plain, but sops has encrypted this part of the object, and could no longer decrypt it; make the change with sops")
				found = append(found, check.Finding{Fault: fault.WithID(report.Invalid).Under(path...)})
			}
		}
	}
	for _, change := range (tree.Differ{}).Diff(before, after, t) {
		if change.Path[0] != "sops" {
			visit(change.Path, change.New)
		}
	}
	return found
}

// encryptedPart returns a test for the paths that a file's settings have SOPS encrypt.
func encryptedPart(settings tree.Map) func(tree.Path) bool {
	setting := func(key string) string { return tree.At[string](settings, key) }
	pattern, encrypts := "", false
	switch {
	case setting("encrypted_regex") != "":
		pattern, encrypts = setting("encrypted_regex"), true
	case setting("encrypted_suffix") != "":
		pattern, encrypts = regexp.QuoteMeta(setting("encrypted_suffix"))+"$", true
	case setting("encrypted_comment_regex") != "":
		return func(tree.Path) bool { return false } // comments choose, and a new value has none
	default:
		pattern = cmp.Or(setting("unencrypted_regex"), regexp.QuoteMeta(cmp.Or(setting("unencrypted_suffix"), "_unencrypted"))+"$")
	}
	matches, err := regexp.Compile(pattern)
	isKeyThatMatches := func(token string) bool {
		_, isSelector := tree.ParseSelector(token)
		return !isSelector && matches.MatchString(token)
	}
	return func(path tree.Path) bool {
		return err == nil && slices.ContainsFunc(path, isKeyThatMatches) == encrypts
	}
}
