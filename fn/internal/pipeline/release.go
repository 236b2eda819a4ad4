package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// findRelease returns the functionConfig, else the Release among the supporting
// objects, else the one in the input.
func (r *Run) findRelease(support []krm.Object, catalog *krm.Catalog) (krm.Object, error) {
	if r.List != nil {
		config := krm.At(r.List.Shell, "functionConfig")
		switch {
		case krm.IsRelease(config.Ref):
			return config, nil
		case len(config.Value) > 0 && (config.Ref.Kind != "ConfigMap" || len(tree.At[tree.Map](config.Value, "data")) > 0):
			return config, fmt.Errorf("the functionConfig has the kind %q, not Release; under kpt, name the Release's file with configPath or --fn-config", config.Ref.Kind)
		}
	}
	found := releasesAmong(support)
	if len(found) == 0 {
		for _, o := range support {
			if results := o.Check(); results != nil {
				return o, results
			}
			if schema.Nearest(o.Ref.Kind, []string{"Release", "GatedRelease"}) != "" {
				return o, report.Results{o.Errorf(tree.Path{"kind"}, `did you mean "Release"?`)}
			}
		}
		for _, kind := range []string{"Release", "GatedRelease"} {
			inInput, err := catalog.Ours(kind)
			if err != nil {
				return krm.Object{}, err
			}
			found = append(found, inInput...)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		places := make([]string, len(found))
		for i, o := range found {
			places[i] = fmt.Sprintf("%s (%s)", o.Ref, o.Position())
		}
		return krm.Object{}, fmt.Errorf("there is more than one Release: %s; give one alone", report.List(places))
	case len(r.job.Support) > 0:
		return krm.Object{}, errors.New("there is no Release in the input, and no object of the -r files has the kind Release")
	case r.job.Function:
		return krm.Object{}, errors.New("there is no Release: give one as the functionConfig, or among the items with the apiVersion " + schema.APIVersion)
	}
	return krm.Object{}, errors.New("there is no Release: give one with -r FILE, or in the input with the apiVersion " + schema.APIVersion)
}

// releasesAmong returns the Releases in our groups, or else those of any group.
func releasesAmong(objects []krm.Object) []krm.Object {
	all := slices.DeleteFunc(slices.Clone(objects), func(o krm.Object) bool { return !krm.IsRelease(o.Ref) })
	if ours := slices.DeleteFunc(slices.Clone(all), func(o krm.Object) bool { return !krm.IsOurs(o.Ref) }); len(ours) > 0 {
		return ours
	}
	return all
}
