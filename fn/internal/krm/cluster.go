package krm

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Cluster is what a Release is told of the cluster that it runs for.
type Cluster struct {
	// Metadata is what templates and CEL see as cluster, and Values its layer of values.
	Metadata, Values tree.Map
}

// Cluster returns the Cluster with the name given, or else the Release's own choice.
func (r *Release) Cluster(catalog *Catalog, name string) (Cluster, error) {
	reference := cmp.Or(r.Spec.ClusterRef, &schema.Reference{})
	name = cmp.Or(name, reference.Name)
	if name != "" {
		return FindCluster(catalog, cmp.Or(reference.Namespace, r.Metadata.Namespace), name)
	}
	inline := cmp.Or(r.Spec.Cluster, &schema.ClusterValues{})
	metadata := textMap(inline.Metadata)
	if inline.Name != "" {
		metadata["name"] = inline.Name
	}
	return Cluster{Metadata: metadata}, nil
}

// FindCluster returns the Cluster with a name.
func FindCluster(catalog *Catalog, namespace, name string) (Cluster, error) {
	o, err := catalog.Find("Cluster", namespace, name)
	if err != nil {
		return Cluster{}, err
	}
	cluster, results := DecodeCluster(o)
	if results != nil {
		return Cluster{}, results
	}
	cluster.Metadata["name"] = name
	return cluster, nil
}

// DecodeCluster reads a Cluster object.
func DecodeCluster(o Object) (Cluster, report.Results) {
	var cluster schema.Cluster
	results := o.withoutControllerFields(schema.KeysOf[schema.ClusterSpec]()).Decode(&cluster)
	results = append(results, o.checkSpelling(cluster.Spec.Metadata, "spec", "metadata")...)
	return Cluster{textMap(cluster.Spec.Metadata), cluster.Spec.Values}, append(results, o.CheckOverrides("spec", "values")...)
}

// CheckValues refuses each bare scalar under a path that would not print as it was
// written, such as the version 1.10 or the country NO.
func (o Object) CheckValues(path ...string) report.Results { return o.checkValues(path, false) }

// CheckOverrides is for values that go over others. There only a written null may remove a key.
func (o Object) CheckOverrides(path ...string) report.Results { return o.checkValues(path, true) }

// CheckNearlyCluster refuses an object that would be a Cluster but for a slip in its kind or group.
func (o Object) CheckNearlyCluster() report.Results {
	return o.checkNearly("Cluster")
}

// CheckNearlyABlock refuses an object that looks meant for a Blocklist or a Gate. Passing over it would lift a block.
func (o Object) CheckNearlyABlock() report.Results {
	return append(o.checkNearly("Blocklist"), o.checkNearly("Gate")...)
}

func (o Object) checkNearly(kind string) report.Results {
	group, _ := o.Ref.GroupVersion()
	isOrNearly := func(text, want string) bool { return strings.EqualFold(text, want) || schema.Nearly(text, want) }
	if IsOurs(o.Ref) || !isOrNearly(o.Ref.Kind, kind) || !isOrNearly(group, schema.Group) && group != "" {
		return nil
	}
	return report.Results{o.Errorf(nil, "if this is a %s, it needs the kind %s and the apiVersion %s", kind, kind, schema.APIVersion)}
}

func (o Object) checkValues(path tree.Path, overrides bool) (results report.Results) {
	if group, _ := o.Ref.GroupVersion(); group == schema.ConvoyGroup {
		return nil // they may be a chart's
	}
	var visit func(at tree.Path, v any)
	visit = func(at tree.Path, v any) {
		switch v := v.(type) {
		case tree.Map:
			for _, key := range tree.Keys(v) {
				visit(at.Child(key), v[key])
			}
		case []any:
			for i, element := range v {
				visit(at.Child(strconv.Itoa(i)), element)
			}
		case nil:
			written, found := o.Spelling(at)
			if overrides && found && written == "" && len(at) > len(path) {
				results = append(results, o.Errorf(at, `this key has nothing after it; write null to remove it, or "" for an empty string`))
			}
		case bool, int64, uint64, float64:
			written, found := o.Spelling(at)
			if found && !strings.EqualFold(written, tree.Text(v)) && !strings.HasPrefix(written, "0o") {
				results = append(results, o.Errorf(at, "YAML reads %s as %s; write that, or put it in quotes", written, tree.Text(v)))
			}
		}
	}
	if len(path) == 0 { // a file of values, which is not decoded
		results = o.checkMisread()
	}
	values, _ := path.Lookup(o.Value)
	visit(path, values)
	return results
}
