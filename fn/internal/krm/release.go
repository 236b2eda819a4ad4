package krm

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Release is a decoded Release and the object that it came from.
type Release struct {
	schema.Release
	Object Object
}

// IsRelease reports whether an object is a Release, whatever its apiVersion.
func IsRelease(ref report.Ref) bool { return ref.Kind == "Release" || ref.Kind == "GatedRelease" }

// DecodeRelease reads a Release strictly. With errors, it still returns as much
// as could be read, so that validation can find the other faults too.
func DecodeRelease(o Object) (*Release, report.Results) {
	r := &Release{Object: o}
	results := o.withoutControllerFields(append(schema.KeysOf[schema.ReleaseSpec](), "mutations"), "lifecycle", "pin").Decode(&r.Release)
	if r.Spec.Cluster != nil {
		results = append(results, o.checkSpelling(r.Spec.Cluster.Metadata, "spec", "cluster", "metadata")...)
		if r.Spec.ClusterRef != nil {
			results = append(results, o.Errorf(tree.Path{"spec", "clusterRef"}, "give cluster or clusterRef, not both"))
		}
	}
	results = append(results, o.CheckValues("spec", "values")...)
	return r, append(results, o.checkSpelling(r.Metadata.Labels, "metadata", "labels")...)
}

// checkSpelling refuses bare numbers that would not print as they were written.
func (o Object) checkSpelling(values map[string]schema.Text, path ...string) (results report.Results) {
	for _, key := range tree.Keys(values) {
		at := tree.Path(path).Child(key)
		if _, isInteger := tree.Get(o.Value, at...).(int64); !isInteger {
			continue
		}
		written, ok := o.Spelling(at)
		if ok && written != string(values[key]) {
			results = append(results, o.Errorf(at, "YAML reads %s as the number %s; put it in quotes", written, values[key]))
		}
	}
	return results
}

// Self returns what templates and CEL see as self. It leaves out the
// annotations that only tell a host how to run us.
func (r *Release) Self() tree.Map {
	annotations := tree.Map{}
	for key, v := range r.Metadata.Annotations {
		if !IsHostAnnotation(key) && key != LocalConfig && key != Function {
			annotations[key] = tree.Text(v)
		}
	}
	return tree.Map{
		"name": r.Metadata.Name, "namespace": r.Metadata.Namespace,
		"labels": textMap(r.Metadata.Labels), "annotations": annotations,
	}
}

func textMap(values map[string]schema.Text) tree.Map {
	m := tree.Map{}
	for key, v := range values {
		m[key] = string(v)
	}
	return m
}

// ReleasesAmong returns the Releases in our groups, or else those of any group.
func ReleasesAmong(objects []Object) []Object {
	all := slices.DeleteFunc(slices.Clone(objects), func(o Object) bool { return !IsRelease(o.Ref) })
	ours := slices.DeleteFunc(slices.Clone(all), func(o Object) bool { return !IsOurs(o.Ref) })
	if len(ours) > 0 {
		return ours
	}
	return all
}
