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
		if strings.TrimSpace(file.Text) == "" {
			results = append(results, report.Errorf("--values %s is empty, so the command that wrote it may have failed; for no values, put {} or a comment in it", file.Name)...)
		}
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
	v := expr.Typed(text, nil, expr.Replaced(keys[len(keys)-1], old), true)
	_, wasBool := old.(bool)
	if wasBool && slices.Contains([]string{"yes", "no", "y", "n", "on", "off", "0", "1", "null"}, strings.ToLower(text)) {
		return nil, report.Errorf("--set values.%s: this is a boolean, so write true or false", dotted)
	}
	return tree.With(nil, v, keys...), nil
}
