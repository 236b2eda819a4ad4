package mutation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/merge"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/source"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// flattener turns a Release's mutations, and those of the sets that they extend, into one list of entries.
type flattener struct {
	options Options

	entries []*Entry
	reads   expr.Reads
	results report.Results
	visited int
	// sources holds the objects of each source that has been read, since one may hold many sets.
	sources map[manifest.File]*krm.Catalog
}

// enclosure is a Release or a MutationSet, and what the entries that led to it pass on.
type enclosure struct {
	place
	label         string
	allowed       []string
	off, optional bool
	// sets are the names of the sets on the way, and beside the objects of the source that held the last.
	sets   []string
	beside *krm.Catalog
}

// CheckSet returns the faults of a MutationSet by itself, with its default values.
func CheckSet(ctx context.Context, o krm.Object, sources source.Scope) report.Results {
	var set schema.MutationSet
	results := append(o.Decode(&set), o.CheckValues("spec", "values")...)
	release := &krm.Release{Header: set.Header, Mutations: set.Mutations, Object: o}
	sources.Variables = tree.Map{"cluster": tree.Map{}, "values": tree.Clone(set.Spec.Values), "self": release.Self()}
	valuesOver := func(defaults tree.Map) (tree.Map, report.Results) {
		return merge.Layers(defaults, set.Spec.Values), nil
	}
	_, faults := Compile(ctx, release, sources.Beside(o), Options{Partial: true, ValuesOver: valuesOver})
	return append(results, faults...).WithoutEchoes()
}

func (f *flattener) list(ctx context.Context, outer enclosure, mutations []schema.Mutation) {
	for i, m := range mutations {
		f.visited++
		if f.visited > report.MaxMutations {
			return
		}
		v := validation{place: place{outer.owner, tree.Path{"mutations", strconv.Itoa(i)}, outer.sources}, options: f.options}
		inner := outer
		inner.place, inner.allowed, inner.optional = v.place, slices.Concat(outer.allowed, m.Allow), outer.optional || m.Optional
		inner.off = !f.holds(ctx, &v, m.If, outer.off) || outer.off
		v.skipsSources = inner.off
		switch {
		case f.visited == report.MaxMutations:
			v.failf(nil, "%v", report.ErrMutations)
		case m.Extend != "":
			inner.label += fmt.Sprintf("mutations[%d] > MutationSet/%s ", i, m.Extend)
			f.extend(ctx, &v, inner, m)
		case v.given()["type"] == nil && v.given() != nil:
			v.failf(nil, `"type" is required, or "extend" to run a MutationSet`)
		default:
			label := fmt.Sprintf("%smutations[%d] (%s)", outer.label, i, cmp.Or(m.Name, m.Type))
			if outer.sets != nil {
				label += " at " + v.owner.Position(v.path...).String()
			}
			m.Optional = inner.optional
			f.entries = append(f.entries, &Entry{Mutation: m, Label: label, place: v.place, order: len(f.entries), allowed: inner.allowed, off: inner.off})
		}
		f.results = append(f.results, v.results...)
	}
}

// holds judges an entry's condition. One that is off already, or lacks values that are not at hand, is only compiled.
func (f *flattener) holds(ctx context.Context, v *validation, condition string, off bool) bool {
	at := tree.Path{"if"}
	if strings.TrimSpace(condition) == "" {
		written, given := v.given()["if"]
		if given && (written == nil || written == any(condition)) {
			v.failf(at, "this is empty, so the mutation would always run; write a condition, or leave it out")
		}
		return true
	}
	e, fault := expr.CompileCEL(condition, v.owner.Position(v.path.Child("if")...), []string{"cluster", "values", "self"})
	if fault != nil {
		v.failf(at, "%v; an if reads cluster, values and self, and a target's when reads the object", fault)
		return false
	}
	f.reads = append(f.reads, e.Reads...)
	if off {
		return false
	}
	result, fault := e.Evaluate(ctx, v.sources.Variables)
	holds, isBool := result.(bool)
	switch {
	case fault != nil && f.options.Partial && !f.options.Rehearse:
	case fault != nil:
		v.failf(at, "%v", fault)
	case !isBool:
		v.failf(at, `the condition gave %s, not true or false; test a string with == "true"`, schema.Describe(result))
	}
	return holds
}

func (f *flattener) extend(ctx context.Context, v *validation, inner enclosure, m schema.Mutation) {
	own := []string{"extend", "with", "if", "from", "name", "allow", "optional"}
	for _, field := range tree.Keys(v.given()) {
		if !slices.Contains(own, field) && slices.Contains(schema.KeysOf[schema.Mutation](), field) {
			v.failf(tree.Path{field}, "an entry that extends a set has no such field; it takes %s", strings.Join(own, ", "))
		}
	}
	o, found := f.findSet(ctx, v, &inner, m)
	if !found {
		return
	}
	identity := o.Position().File + "\x00" + m.Extend
	if i := slices.Index(inner.sets, identity); i >= 0 {
		var names []string
		for _, set := range inner.sets[i:] {
			names = append(names, set[strings.IndexByte(set, 0)+1:])
		}
		v.failf(tree.Path{"extend"}, "there is a cycle: %s -> %s", strings.Join(names, " -> "), m.Extend)
		return
	}
	var set schema.MutationSet
	v.results = slices.Concat(v.results, o.Decode(&set), o.CheckValues("spec", "values"), v.owner.CheckOverrides(v.path.Child("with")...))
	keys := tree.Keys(set.Spec.Values)
	for _, key := range tree.Keys(m.With) {
		if !slices.Contains(keys, key) {
			v.failf(tree.Path{"with", key}, "%s has no such value; it has [%s]%s", o.Ref, report.List(keys), schema.Suggest(key, keys))
		}
	}
	inner.owner, inner.sets = o, append(slices.Clip(inner.sets), identity)
	values, faults := f.options.ValuesOver(set.Spec.Values)
	v.results = append(v.results, faults...)
	if holdsAction(m.With, []string{"cluster", "values", "self"}) && !slices.Contains(inner.allowed, string(report.NearMiss)) {
		v.failf(tree.Path{"with"}, "values are not templates, so these {{ }} would stay as text; have the set's own template read them; if it is meant, set allow: [near-miss]")
	}
	inner.sources.Variables = tree.With(v.sources.Variables, merge.Layers(values, m.With), "values")
	f.list(ctx, inner, set.Mutations)
}

// findSet also gives the enclosure the scope of the set's own sources.
func (f *flattener) findSet(ctx context.Context, v *validation, inner *enclosure, m schema.Mutation) (krm.Object, bool) {
	if m.From != nil {
		return f.readSet(ctx, v, inner, m)
	}
	if inner.beside != nil {
		if o, err := inner.beside.Find("MutationSet", "", m.Extend); err == nil {
			return o, true
		}
	}
	o, err := v.sources.Catalog.Find("MutationSet", v.sources.Namespace, m.Extend)
	if err != nil && (!v.options.Partial || !errors.Is(err, krm.ErrNotFound)) {
		v.failf(tree.Path{"extend"}, "%v", err)
	}
	if err == nil {
		inner.sources, inner.beside = v.sources.Beside(o), nil
	}
	return o, err == nil
}

func (f *flattener) readSet(ctx context.Context, v *validation, inner *enclosure, m schema.Mutation) (krm.Object, bool) {
	if m.From.Kind == "Secret" {
		v.failf(tree.Path{"from"}, "messages quote a MutationSet, so it cannot be in a Secret; its mutations may read from one")
		return krm.Object{}, false
	}
	t, ok := v.read(ctx, *m.From, "from")
	if !ok {
		return krm.Object{}, false
	}
	var o krm.Object
	catalog, err := f.catalogOf(t.File)
	if err == nil {
		o, err = catalog.Find("MutationSet", "", m.Extend)
	}
	if err != nil {
		v.fail(t, err)
	}
	inner.sources, inner.beside = v.sources.Inside(*m.From), catalog
	return o, err == nil
}

func (f *flattener) catalogOf(file manifest.File) (*krm.Catalog, error) {
	if f.sources[file] == nil {
		objects, err := krm.ReadObjects(file)
		if err != nil {
			return nil, err
		}
		f.sources[file] = krm.NewCatalog(objects, nil)
	}
	return f.sources[file], nil
}
