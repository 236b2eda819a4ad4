package derive

import (
	"regexp"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pattern"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// mutationFor returns the mutation that changes or deletes an object, or nil if it needs none.
func (c comparison) mutationFor(p pair) tree.Map {
	if tree.Equal(p.old.value, p.now.value) {
		return nil
	}
	m := tree.Map{"target": target(p, c.namesakes[kindAndName(p.old.ref)])}
	if p.now.value == nil {
		m["type"], m["inline"] = schema.StrategicMerge, []any{"$patch: delete"}
		m["optional"] = true // a second run finds it gone
		return m
	}
	m["type"], m["patches"] = schema.JSONPatch, operations(p.old, p.now, c.Force)
	return withoutTemplates(m, tree.JSON(m["patches"]))
}

// guardOfRename returns a mutation that tests an object before it is deleted. NEW adds one of
// its kind, which may be the same under another name, and would then replace a variant's own values.
func (c comparison) guardOfRename(p pair) []any {
	if c.Force || !c.WithSecrets && (p.old.ref.Kind == "Secret" || hasSecret(p.old.value)) {
		return nil
	}
	tests := []any{tree.With(operation("test", nil), p.old.value, "value")}
	guard := tree.Map{"type": schema.JSONPatch, "target": target(p, c.namesakes[kindAndName(p.old.ref)]), "optional": true, "patches": tests}
	return []any{withoutTemplates(guard, tree.JSON(tests))}
}

// withoutTemplates marks a mutation whose text would else be taken for a template.
func withoutTemplates(m tree.Map, text string) tree.Map {
	if strings.Contains(text, "{{") {
		m["template"] = false
	}
	return m
}

// creation returns the mutation that adds an object. A variant's own object of that identity is a conflict.
func (c comparison) creation(o object) tree.Map {
	text := manifest.Encode(o.value)
	m := withoutTemplates(tree.Map{"type": schema.Create, "inline": []any{text}}, text)
	if c.Force {
		m["ifExists"] = "replace"
	}
	return m
}

// target names the group and namespace only where they tell the object from its
// namesakes, so that it also fits a variant in another namespace.
func target(p pair, others namesakes) tree.Map {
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
	if others.inSeveralGroups {
		t["group"] = strings.Replace(exactly(ref.Identity().APIVersion), "^$", "core", 1)
	}
	if others.inSeveralNamespaces {
		t["namespace"] = exactly(ref.Namespace)
	}
	if t["namespace"] != nil && p.moves() {
		// A second run finds the object in its new namespace.
		t["namespace"] = "(" + regexp.QuoteMeta(ref.Namespace) + "|" + regexp.QuoteMeta(p.now.ref.Namespace) + ")"
	}
	return t
}

// namesakes says how the objects that share a kind and a name differ.
type namesakes struct{ inSeveralGroups, inSeveralNamespaces bool }

func namesakesOf(objects []object) map[report.Ref]namesakes {
	all := map[report.Ref]namesakes{}
	for key, group := range groupBy(objects, kindAndName) {
		first := group[0].ref.Identity()
		all[key] = namesakes{
			slices.ContainsFunc(group, func(o object) bool { return o.ref.Identity().APIVersion != first.APIVersion }),
			slices.ContainsFunc(group, func(o object) bool { return o.ref.Namespace != first.Namespace }),
		}
	}
	return all
}
