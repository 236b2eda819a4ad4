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
func (in *Input) findRelease() (krm.Object, error) {
	if in.List != nil {
		config := krm.At(in.List.Shell, "functionConfig")
		switch {
		case krm.IsRelease(config.Ref):
			return config, nil
		case len(config.Value) > 0 && (config.Ref.Kind != "ConfigMap" || len(tree.At[tree.Map](config.Value, "data")) > 0):
			return config, fmt.Errorf("the functionConfig has the kind %q, not Release; under kpt, name the Release's file with configPath or --fn-config", config.Ref.Kind)
		}
	}
	found := slices.Clip(in.releases)
	if len(found) == 0 {
		for _, o := range in.support {
			if results := o.Check(); results != nil {
				return o, results
			}
			if schema.Nearest(o.Ref.Kind, []string{"Release", "GatedRelease"}) != "" {
				return o, report.Results{o.Errorf(tree.Path{"kind"}, `did you mean "Release"?`)}
			}
		}
		for _, kind := range []string{"Release", "GatedRelease"} {
			inInput, err := in.catalog.Ours(kind)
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
	case len(in.Files.Support) > 0:
		return krm.Object{}, errors.New("there is no Release in the input, and no object of the -r files has the kind Release")
	case in.Files.Function:
		return krm.Object{}, errors.New("there is no Release: give one as the functionConfig, or among the items with the apiVersion " + schema.APIVersion)
	}
	return krm.Object{}, errors.New("there is no Release: give one with -r FILE, or in the input with the apiVersion " + schema.APIVersion)
}
