// Package derive works out the Release that turns one set of objects into another.
package derive

import (
	"errors"
	"regexp"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Release returns the text of a Release that gives the new objects from the old.
func Release(name string, oldFiles, newFiles []manifest.File) (string, error) {
	known := map[string][]object{}
	old, err := read(oldFiles, known)
	if err != nil {
		return "", err
	}
	now, err := read(newFiles, known)
	if err != nil {
		return "", err
	}
	if len(old) == 0 || len(now) == 0 {
		return "", errors.New("OLD and NEW must each hold at least one object")
	}
	pairs, results := match(old, now)
	kindAndName := func(ref report.Ref) report.Ref { return report.Ref{Kind: ref.Kind, Name: ref.Name} }
	namesakes := groupBy(old, kindAndName)
	mutations := []any{}
	for _, p := range pairs {
		if tree.Equal(p.old.value, p.now.value) {
			continue
		}
		m := tree.Map{"target": target(p.old.ref, namesakes[kindAndName(p.old.ref)])}
		switch {
		case p.now.value == nil:
			m["type"], m["inline"] = schema.StrategicMerge, []any{"$patch: delete"}
		case p.old.ref.Kind == "Secret":
			results = append(results, p.now.errorf("it has changed, and a Release must not hold a Secret's values; leave it out of both sides"))
		default:
			m["type"], m["patches"] = schema.JSONPatch, operations(p.old, p.now)
			if strings.Contains(tree.JSON(m["patches"]), "{{") {
				m["template"] = false
			}
		}
		mutations = append(mutations, m)
	}
	if results != nil {
		return "", results.Condense()
	}
	release := tree.Map{"apiVersion": schema.APIVersion, "kind": "Release", "metadata": tree.Map{"name": name}, "mutations": mutations}
	return manifest.Encode(release, "type", "target", "template", "op", "from", "path", "value"), nil
}

// target names the group and namespace only where they tell the object from its
// namesakes, so that it also fits a variant in another namespace.
func target(ref report.Ref, namesakes []object) tree.Map {
	exactly := func(text string) string {
		if text == "" {
			return "^$"
		} else if mutation.IsLiteral(text) {
			return text
		}
		return regexp.QuoteMeta(text)
	}
	t := tree.Map{"kind": exactly(ref.Kind), "name": exactly(ref.Name)}
	for _, o := range namesakes {
		if group := ref.Identity().APIVersion; o.ref.Identity().APIVersion != group {
			t["group"] = strings.Replace(exactly(group), "^$", "core", 1)
		}
		if o.ref.Namespace != ref.Namespace {
			t["namespace"] = exactly(ref.Namespace)
		}
	}
	return t
}
