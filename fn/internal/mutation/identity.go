package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
)

func (s *subject) isRenamed() bool { return len(s.past) > 0 && s.hasIdentity }

// isClusterScoped goes by the built-in kinds and the CRDs. Any other kind is taken to have a namespace.
func (p *Pass) isClusterScoped(ref report.Ref) bool {
	group, _ := ref.GroupVersion()
	_, builtin := kube.ForKind(ref.APIVersion, ref.Kind)
	if builtin || kube.IsClusterScoped(group, ref.Kind) {
		return kube.IsClusterScoped(group, ref.Kind)
	}
	return slices.ContainsFunc(p.definitionsOf(ref), func(d *kube.Definition) bool { return d.ClusterScoped })
}

// passesOverNamespace reports whether a step that sets the object's namespace is to leave it alone.
func (s *scope) passesOverNamespace() bool { return s.rule.at == "" && s.pass.isClusterScoped(s.ref) }

// followReferences has each reference follow the object that it named.
func (set *wholeSet) followReferences() {
	subjects := set.inOrder()
	if !slices.ContainsFunc(subjects, (*subject).isRenamed) {
		return
	}
	shot, steps := set.snapshot(), make([]Step, len(subjects))
	set.eachIndex(len(subjects), func(i int) {
		if subjects[i].value == nil || krm.IsLocalConfig(subjects[i].value) {
			return
		}
		value, moved := shot.Follow(i)
		for _, m := range moved {
			by := subjects[m].renamedBy
			if steps[i].Mutation == nil || by != nil && by.order > steps[i].Mutation.order {
				steps[i].Mutation = by
			}
			steps[i].After, steps[i].FromSecret = value, steps[i].FromSecret || subjects[m].isTainted()
		}
	})
	set.eachIndex(len(subjects), func(i int) {
		if step := steps[i]; step.Mutation != nil {
			step.Before = subjects[i].visible()
			step.After, _ = krm.Hide(step.After)
			subjects[i].record(step)
		}
	})
}

// refuseClashes gives an error for each object that a mutation gave another's identity.
// Two that came in with one identity, as a Helm hook and its twin do, may keep one.
func (set *wholeSet) refuseClashes() {
	subjects := set.inOrder()
	if !slices.ContainsFunc(subjects, (*subject).isRenamed) {
		return
	}
	first, clashing := make(map[report.Ref]*subject, len(subjects)), map[report.Ref]bool{}
	for _, s := range subjects {
		other := first[s.ref.Identity()]
		switch {
		case !s.hasIdentity:
		case other == nil:
			first[s.ref.Identity()] = s
		case s.isCreated() || other.isCreated() || s.source.Ref.Identity() != other.source.Ref.Identity():
			clashing[s.ref.Identity()] = true
		}
	}
	for _, s := range subjects {
		if s.isRenamed() && clashing[s.ref.Identity()] {
			s.say(s.renamedBy.Label, report.Faultf("the object becomes %v, and so does another", s.ref.String()), report.Public)
		}
	}
}
