package pipeline

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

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
			refuse(setOrigin, key, near)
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
				continue
			}
			inner, near := tree.Keys(tree.At[tree.Map](given, key)), schema.NearMiss(key, known)
			elsewhere := meantPath(path.Child(key), origin == setOrigin, reads)
			switch {
			case elsewhere != "" && !reads.Touches(path.Child(key)...):
				refuse(origin, strings.Join(path.Child(key), "."), elsewhere)
			case len(path) == 1 && key == "spec" && tree.Get(given, key, "values") != nil && !reads.Touches("values", key):
				refuse(origin, "values.spec.values", "values")
			case len(path) == 1 && key == "values" && len(inner) > 0 && slices.Contains(known, inner[0]): // a file that is wrapped once too often
				refuse(origin, "values.values."+inner[0], valuesPrefix+inner[0])
			case near != "" && given[near] == nil && !reads.Touches(path.Child(key)...):
				refuse(origin, strings.Join(path.Child(key), "."), near)
			}
		}
	}
	for _, l := range ls[1:] {
		visit(l.origin, tree.Path{"values"}, l.values, ls[0].values)
	}
	return results
}

// meantPath returns the path that is read and that a key looks meant for, or "". A key with dots may be meant as a path.
// A key of --set may lack the start of its path. That of a file may not, since it may be for another Release.
func meantPath(given tree.Path, isSetting bool, reads expr.Reads) string {
	last := given.Last()
	if !isSetting && !strings.Contains(last, ".") {
		return ""
	}
	dotted := strings.Join(given, ".")
	for _, read := range reads {
		path := strings.Join(read, ".")
		switch {
		case strings.HasPrefix(path+".", dotted+"."):
			return asNestedKeys(dotted)
		case isSetting && read[0] == "values" && strings.HasSuffix(path, strings.TrimPrefix(dotted, "values")):
			return path
		}
	}
	return ""
}

// asNestedKeys writes values.a.b as a file of values would have it: a: {b: …}.
func asNestedKeys(dotted string) string {
	opening := strings.ReplaceAll(strings.TrimPrefix(dotted, valuesPrefix), ".", ": {")
	closing := strings.Repeat("}", strings.Count(dotted, ".")-1)
	return opening + ": …" + closing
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
