package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// create runs rule i, which is a create, and adds its objects to the set.
func (set *wholeSet) create(i int) {
	p, r := set.pass, set.pass.rules[i]
	matches := []*subject{set.end}
	if r.runsOnce {
		p.applyRule(i, set.end)
	} else {
		matches = set.inOrder()
		set.each(matches, func(s *subject) { p.mutate(s, i, i+1) })
	}
	defines := false
	for _, match := range matches {
		for _, o := range match.proposed {
			defines = defines || o.value["kind"] == "CustomResourceDefinition"
			if !set.join(o, match, r.mutation) {
				p.failed[i].Store(true)
			}
		}
		match.proposed = nil
	}
	if defines {
		set.noteDefinitions()
	}
}

// join adds a new object after its match, and reports whether its identity allowed that.
func (set *wholeSet) join(o newObject, match *subject, by *Entry) bool {
	s := newSubject(krm.NewObject(o.value, by.owner, by.path))
	s.write, s.nameIsSecret = o.write, o.hidden
	step := Step{Mutation: by, After: o.value, FromSecret: o.secret}
	existing := set.holderOf(s.ref)
	if existing == nil && by.IfExists != "" {
		existing = set.earlierHolders[s.ref.Identity()]
	}
	switch {
	case existing == nil:
		s.record(step)
		match.followers, set.ordered = append(match.followers, s), nil
		set.hold(s)
	case by.IfExists == "replace":
		step.Before = existing.visible()
		step.After = keepLocal(step)
		step.After = withIdentity(step.After, existing.ref) // it may have been found by an earlier one
		if !tree.Equal(step.Before, step.After) {
			existing.record(step)
		}
	case by.IfExists == "keep":
	case set.pass.inPlace && !existing.isCreated() && covers(existing.visible(), o.value): // an earlier render has made it
	default:
		holder := "the input has"
		if existing.isCreated() {
			holder = existing.steps[0].Mutation.Label + " has created"
		}
		fault := report.Faultf("%v cannot be created, since %v one; set ifExists to keep or replace, or give it another name", s.shownRef().String(), report.Words(holder))
		match.say(by.Label, fault, report.Public)
		return false
	}
	return true
}

func withIdentity(object tree.Map, ref report.Ref) tree.Map {
	object = tree.With(object, ref.Name, "metadata", "name")
	if ref.Namespace != "" {
		object = tree.With(object, ref.Namespace, "metadata", "namespace")
	}
	return object
}

// covers reports whether a value has all that a part has.
func covers(whole, part any) bool {
	switch part := part.(type) {
	case tree.Map:
		for key, v := range part {
			if !covers(tree.Get(whole, key), v) {
				return false
			}
		}
		return true
	case []any:
		return !slices.ContainsFunc(part, func(element any) bool {
			return !slices.ContainsFunc(tree.At[[]any](whole), func(other any) bool { return covers(other, element) })
		})
	}
	return part == nil || tree.Same(whole, part)
}

// holderOf returns the subject that has an identity now, or nil.
func (set *wholeSet) holderOf(ref report.Ref) *subject {
	if set.holders == nil {
		set.holders, set.earlierHolders = map[report.Ref]*subject{}, map[report.Ref]*subject{}
		for _, s := range set.inOrder() {
			set.holdEarlier(s)
			set.hold(s)
		}
	}
	return set.holders[ref.Identity()]
}

func (set *wholeSet) hold(s *subject) {
	if s.hasIdentity {
		set.holders[s.ref.Identity()] = s
	}
}

// holdEarlier notes the identity that an object had before kustomize changed it, by which ifExists finds it too.
// kustomize writes no namespace as "default", or as "_non_namespaceable_" for a cluster-scoped kind.
func (set *wholeSet) holdEarlier(s *subject) {
	namespaces := krm.EarlierNamespaces(s.source.Value)
	if !s.hasIdentity || s.isRenamed() || len(s.earlierNames) == 0 || len(namespaces) == 0 {
		return
	}
	ref := s.ref.Identity()
	ref.Name = s.earlierNames[0]
	earlier := namespaces[0]
	if earlier == "default" || earlier == "_non_namespaceable_" {
		earlier = ""
	}
	for _, namespace := range []string{s.ref.Namespace, earlier} {
		ref.Namespace = namespace
		set.earlierHolders[ref] = s
	}
}
