package pipeline

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/merge"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

const valuesPrefix = "values."

// layer is the values that one place gives.
type layer struct {
	origin string
	values tree.Map
}

// layers are in order, and the last one wins. The first is the Release's.
type layers []layer

func (ls layers) merged() tree.Map {
	all := make([]tree.Map, len(ls))
	for i, l := range ls {
		all[i] = l.values
	}
	return merge.Layers(all...)
}

// clusterKeys returns what templates and CEL see as cluster.
func (o Options) clusterKeys(cluster krm.Cluster) tree.Map {
	keys := tree.Clone(cluster.Metadata)
	for key, value := range o.Set {
		if !strings.HasPrefix(key, valuesPrefix) {
			keys[key] = value
		}
	}
	return keys
}

func (o Options) layers(defaults tree.Map, cluster krm.Cluster) (ls layers, results report.Results) {
	ls = layers{{"the Release", defaults}, {"the Cluster", cluster.Values}}
	for _, file := range o.Values {
		docs, err := manifest.Documents(file)
		results = append(results, report.Of(err)...)
		for _, doc := range docs {
			values := krm.At(doc)
			switch {
			case doc.Value != nil && values.Value == nil:
				results = append(results, values.Errorf(nil, "a file of values holds a map, not %s", schema.Describe(doc.Value)))
			case krm.IsOurs(values.Ref):
				results = append(results, values.Errorf(nil, "--values takes a plain map; give this object with -r"))
			}
			ls, results = append(ls, layer{file.Name, values.Value}), append(results, values.CheckOverrides()...)
		}
	}
	ls, faults := o.withSettings(ls)
	return ls, append(results, faults...)
}

const setOrigin = "--set"

// withSettings adds a layer for each --set of a value.
func (o Options) withSettings(ls layers) (_ layers, results report.Results) {
	for _, key := range tree.Keys(o.Set) {
		if dotted, isValue := strings.CutPrefix(key, valuesPrefix); isValue {
			set, err := setValue(ls.merged(), dotted, o.Set[key])
			ls, results = append(ls, layer{setOrigin, set}), append(results, err...)
		}
	}
	return ls, results
}

// valuesOver returns a function that lays the layers over a set's defaults. A null then
// removes a default too, and a --set takes the type of the default that it replaces.
func (o Options) valuesOver(ls layers) func(tree.Map) (tree.Map, report.Results) {
	written := slices.DeleteFunc(slices.Clone(ls), func(l layer) bool { return l.origin == setOrigin })
	return func(defaults tree.Map) (tree.Map, report.Results) {
		all, results := o.withSettings(slices.Concat(layers{{values: defaults}}, written))
		return all.merged(), results
	}
}

// setValue returns the layer that sets one value, typed as a printed value is. In a key, \. is a dot.
func setValue(below tree.Map, dotted, text string) (tree.Map, report.Results) {
	keys := strings.Split(strings.ReplaceAll(dotted, `\.`, "\x00"), ".")
	for i := range keys {
		keys[i] = strings.ReplaceAll(keys[i], "\x00", ".")
		parent := tree.Get(below, keys[:i]...)
		_, isMap := parent.(tree.Map)
		if keys[i] == "" || strings.HasSuffix(keys[i], "]") || parent != nil && !isMap {
			return nil, report.Errorf("--set values.%s: only a key of a map can be set; give anything else with --values", dotted)
		}
	}
	old := tree.Get(below, keys...)
	if old != nil && !tree.IsScalar(old) {
		return nil, report.Errorf("--set values.%s: this is %s, and --set gives one scalar; use --values", dotted, schema.Describe(old))
	}
	if strings.Contains(text, ","+valuesPrefix) && strings.Contains(text, "=") {
		return nil, report.Errorf("--set values.%s: give each value a --set of its own; a comma does not part them", dotted)
	}
	v := expr.Typed(text, nil, old, true)
	_, wasBool := old.(bool)
	if wasBool && slices.Contains([]string{"yes", "no", "y", "n", "on", "off", "0", "1", "null"}, strings.ToLower(text)) {
		return nil, report.Errorf("--set values.%s: this is a boolean, so write true or false", dotted)
	}
	return tree.With(nil, v, keys...), nil
}

// checkSettings refuses a key that the caller or the Cluster gives and nothing
// reads by name, if it nearly is one that is read or has a default.
func (p *Plan) checkSettings(ls layers) (results report.Results) {
	if p.Program.AllowsAnywhere(report.NearMiss) {
		return nil
	}
	reads := slices.Concat(p.Program.Reads, p.Sources.Reads())
	refuse := func(origin, key, near string) {
		fault := report.Faultf("%v gives %q, which the Release never reads; did you mean %q?", origin, key, near).WithID(report.NearMiss)
		results = append(results, report.Result{Severity: report.Error, Cause: fault, ID: fault.ID})
	}
	for _, key := range tree.Keys(p.Options.Set) {
		near := meantKey(key, reads, ls[0].values)
		if near != "" && !reads.Touches("cluster", key) {
			refuse("--set", key, near)
		}
	}
	var visit func(origin string, path tree.Path, given, defaults tree.Map)
	visit = func(origin string, path tree.Path, given, defaults tree.Map) {
		if len(given) == 0 {
			return
		}
		known := append(reads.Under(path...), tree.Keys(defaults)...)
		for _, key := range tree.Keys(given) {
			if slices.Contains(known, key) {
				visit(origin, path.Child(key), tree.At[tree.Map](given, key), tree.At[tree.Map](defaults, key))
			} else if inner := tree.Keys(tree.At[tree.Map](given, key)); len(path) == 1 && key == "values" && len(inner) > 0 && slices.Contains(known, inner[0]) {
				refuse(origin, "values.values."+inner[0], valuesPrefix+inner[0])
			} else if near := schema.NearMiss(key, known); near != "" && given[near] == nil && !reads.Touches(path.Child(key)...) {
				refuse(origin, strings.Join(path.Child(key), "."), near)
			}
		}
	}
	for _, l := range ls[1:] {
		visit(l.origin, tree.Path{"values"}, l.values, ls[0].values)
	}
	return results
}

// meantKey returns the key of --set that is read and that another looks meant for, or "".
func meantKey(key string, reads expr.Reads, defaults tree.Map) string {
	ofCluster, ofValues := reads.Under("cluster"), append(reads.Under("values"), tree.Keys(defaults)...)
	isValue := func(dotted string) bool { return slices.Contains(ofValues, strings.Split(dotted, ".")[0]) }
	root, rest, _ := strings.Cut(strings.TrimPrefix(key, "."), ".")
	root = strings.ToLower(root)
	switch {
	case strings.HasPrefix(key, valuesPrefix):
		if slices.Contains(ofCluster, rest) && !isValue(rest) && !reads.Touches("values", rest) {
			return rest
		}
		return ""
	case root == "cluster" && slices.Contains(ofCluster, rest):
		return rest
	case (root == "values" || root == "value") && isValue(rest):
		return valuesPrefix + rest
	case slices.Contains(reads.Under("values"), strings.Split(key, ".")[0]):
		return valuesPrefix + key
	}
	return schema.NearMiss(key, ofCluster)
}
