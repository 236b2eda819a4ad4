// Package derive works out the Release that turns one set of objects into another.
package derive

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pattern"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Release returns the text of a Release that gives the new objects from the old.
// With force, its operations overwrite whatever they find.
func Release(ctx context.Context, name string, force bool, oldFiles, newFiles []manifest.File) (string, error) {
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
	mutations, changes := []any{}, map[report.Ref]change{}
	for _, p := range pairs {
		if tree.Equal(p.old.value, p.now.value) {
			continue
		}
		m := tree.Map{"target": target(p, namesakes[kindAndName(p.old.ref)])}
		switch {
		case p.now.value == nil:
			m["type"], m["inline"] = schema.StrategicMerge, []any{"$patch: delete"}
			m["optional"] = true // a second run finds it gone
		case p.old.ref.Kind == "Secret":
			results = append(results, p.now.errorf("it has changed, and a Release must not hold a Secret's values; leave it out of both sides"))
		default:
			m["type"], m["patches"] = schema.JSONPatch, operations(p.old, p.now, force)
			if showsSecret(tree.At[[]any](m, "patches"), p.old.value, p.now.value) {
				results = append(results, p.now.errorf("a Secret in it has changed, or is part of a value that has, and a Release must not hold a Secret's values; leave it out of both sides"))
			}
			if strings.Contains(tree.JSON(m["patches"]), "{{") {
				m["template"] = false
			}
		}
		mutations = append(mutations, m)
		changes[p.old.ref.Identity()] = change{m, p.now.value}
	}
	if results != nil {
		return "", results.Condense()
	}
	release := tree.Map{"apiVersion": schema.APIVersion, "kind": "Release", "metadata": tree.Map{"name": name}, "mutations": mutations}
	if len(mutations) == 0 {
		return draft{release: release}.text(), nil
	}
	return draft{release, changes}.verify(ctx, oldFiles)
}

// target names the group and namespace only where they tell the object from its
// namesakes, so that it also fits a variant in another namespace.
func target(p pair, namesakes []object) tree.Map {
	ref := p.old.ref
	exactly := func(text string) string {
		if text == "" {
			return "^$"
		} else if pattern.IsLiteral(text) {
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
	if t["namespace"] != nil && p.now.value != nil && p.now.ref.Namespace != ref.Namespace {
		// A second run finds the object in its new namespace.
		t["namespace"] = "(" + regexp.QuoteMeta(ref.Namespace) + "|" + regexp.QuoteMeta(p.now.ref.Namespace) + ")"
	}
	return t
}
