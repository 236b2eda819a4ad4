package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// CheckRepeatedKeys returns an error for each key that an input object gives
// twice with different values, unless the Release allows that.
func (p *Program) CheckRepeatedKeys(o krm.Object) (results report.Results) {
	repeats := o.Repeats()
	if len(repeats) == 0 || p.allowsRepeatedKeys(o) {
		return nil
	}
	for _, repeat := range repeats {
		fault := report.Faultf("the key %q is given twice, with different values, of which kubectl takes the last", repeat.Key)
		fault = fault.Under(repeat.Path...).WithID(report.RepeatedKey)
		err := manifest.Error{Position: repeat.Position, Object: o.Ref, Fault: fault}
		r := o.Result(report.Error, err.Error())
		r.Field, r.Topic, r.ID = repeat.Path.Child(repeat.Key).String(), fault.Format, fault.ID
		results = append(results, r)
	}
	return results
}

// allowsRepeatedKeys looks in the Release's spec, and in each mutation whose target matches the object.
func (p *Program) allowsRepeatedKeys(o krm.Object) bool {
	return slices.Contains(p.release.Spec.Allow, string(report.RepeatedKey)) || slices.ContainsFunc(p.rules, func(r *rule) bool {
		return r.mutation.allows(report.RepeatedKey) && (r.mutation.Target == nil || r.target.matches(newSubject(o)))
	})
}
