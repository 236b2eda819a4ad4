package mutation

import (
	"context"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/source"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Program is a compiled Release. It is safe for concurrent use.
type Program struct {
	Entries []*Entry
	// Reads are what all of its templates and expressions read.
	Reads expr.Reads

	release  *krm.Release
	inPlace  bool
	rules    []*rule
	stages   []stage
	index    index
	declared declarations
	quoted   []string // the ${…} that patches wrote in quotes
}

// rule is a target with the steps to take on what it matches. A mutation is one
// rule, unless its documents each choose their own objects.
type rule struct {
	mutation *Entry
	target   *target
	at       string
	optional bool
	steps    []step
	// runsOnce is set for a create with no target, which matches no object.
	runsOnce bool
	// choosy rules match only where a step says that it applied.
	choosy bool
	// containers are those that its written documents name, each of which must be found.
	containers []string
	// privacy is raised if a Secret gave the target.
	privacy report.Privacy
	// mayCopy is set if it can put a value of its object in another place.
	mayCopy     bool
	readsOthers bool
	reach       []tree.Path
}

func (r *rule) creates() bool { return r.mutation.Type == schema.Create }

// step is one document or list of operations.
type step struct {
	// apply returns the changed value, or nil to delete it.
	apply   func(s *scope, value tree.Map) (tree.Map, *report.Fault)
	privacy report.Privacy
	reach   []tree.Path
}

// Options say how much of a Release's surroundings is at hand.
type Options struct {
	// Partial skips the sources that are not at hand, for validation without objects.
	Partial bool
	// InPlace says that the input may be the output of an earlier run, as it is under kpt.
	InPlace bool
	// Rehearse tries the templates and expressions on a stand-in object, to find the values that they lack.
	Rehearse bool
	// ValuesOver returns the Release's values, laid over the defaults of a MutationSet.
	ValuesOver func(defaults tree.Map) (tree.Map, report.Results)
	// Probe, if set, runs in place of the Release's mutations.
	Probe *Probe
}

// sourcesAtOnce bounds how many mutations are compiled, and so how many Git
// sources are fetched, at one time.
const sourcesAtOnce = 8

// Compile checks every mutation, whether or not it will match anything, and
// reads its sources. The program is of no use if the results hold an error.
func Compile(ctx context.Context, release *krm.Release, sources source.Scope, options Options) (*Program, report.Results) {
	p := &Program{release: release, inPlace: options.InPlace}
	flat := flattener{options: options, sources: map[manifest.File]*krm.Catalog{}}
	top := enclosure{place: place{release.Object, nil, sources}, allowed: release.Spec.Allow}
	if options.Probe != nil {
		flat.entries = []*Entry{options.Probe.entry(top.place)}
	} else {
		flat.list(ctx, top, release.Mutations)
	}
	p.Entries, p.Reads = flat.entries, flat.reads
	compilers := make([]compiler, len(p.Entries))
	var group errgroup.Group
	group.SetLimit(sourcesAtOnce)
	for i, e := range p.Entries {
		compilers[i] = compiler{Program: p, place: e.place, options: options, skipsSources: e.off, Mutation: e.Mutation, entry: e}
		group.Go(func() error {
			compilers[i].compile(ctx)
			return nil
		})
	}
	spec := validation{Program: p, place: place{release.Object, tree.Path{"spec"}, sources}, options: options}
	spec.compileShapes(ctx)
	_ = group.Wait() // faults are gathered in the compilers
	results := slices.Concat(flat.results, spec.results)
	for _, c := range compilers {
		if !c.entry.off {
			p.rules = append(p.rules, c.rules...)
		}
		results = append(results, c.results...)
		p.Reads, p.quoted = append(p.Reads, c.reads...), append(p.quoted, c.quoted...)
	}
	p.index, p.stages = newIndex(p.rules), stagesOf(p.rules)
	return p, results
}

// compiler compiles one mutation.
type compiler struct {
	validation
	schema.Mutation
	entry *Entry
	// names are the top-level names that its templates and CEL may use.
	names []string
	rules []*rule

	reads  expr.Reads
	quoted []string
	// transfers is set by a move or copy.
	transfers bool
}

// fieldsOf lists the fields that belong to each type alone.
var fieldsOf = map[string][]string{
	schema.JSONPatch:      {"at", "patches", "from", "template"},
	schema.StrategicMerge: {"at", "inline", "from", "template"},
	schema.GoTemplate:     {"at", "inline", "from", "merge"},
	schema.CELTransform:   {"at", "inline", "from", "merge"},
	schema.SyncWave:       {"waveStrategy"},
	schema.Create:         {"inline", "from", "template", "ifExists"},
	schema.Assert:         {"at", "inline", "from"},
}

func (c *compiler) compile(ctx context.Context) {
	c.names = []string{"cluster", "values", "self", expr.OthersName}
	if c.Type != schema.Create || c.Target != nil {
		c.names = append(c.names, "object")
	}
	if c.At != "" {
		c.names = append(c.names, "item")
	}
	main := &rule{mutation: c.entry, at: c.At, optional: c.Optional, target: c.compileTarget(c.Target, tree.Path{"target"})}
	inTarget := len(c.reads) // a condition copies nothing
	if c.options.Probe != nil {
		c.probe(main)
		return
	}
	own, known := fieldsOf[c.Type]
	if !known {
		return
	}
	given := c.given()
	for _, field := range []string{"at", "patches", "inline", "from", "template", "merge", "ifExists", "waveStrategy", "with"} {
		if given[field] != nil && !slices.Contains(own, field) {
			c.failf(tree.Path{field}, "a %s has no such field; it takes %s", c.Type, report.List(own))
		}
	}
	c.rules = []*rule{main}
	switch c.Type {
	case schema.JSONPatch:
		main.steps = c.jsonPatch(ctx)
	case schema.StrategicMerge:
		c.rules = c.strategicMerge(ctx, main)
	case schema.GoTemplate:
		main.steps = c.goTemplate(ctx)
	case schema.CELTransform:
		main.steps = c.celTransform(ctx)
	case schema.SyncWave:
		main.steps = c.syncWave()
	case schema.Create:
		main.steps, main.runsOnce = c.create(ctx), c.Target == nil
	case schema.Assert:
		main.steps = c.assert(ctx)
	}
	for _, r := range c.rules {
		r.mayCopy, r.readsOthers = c.transfers || readsValues(c.reads[inTarget:]), c.reads.Others()
		r.reach = reachOf(r, c.reads)
	}
}

// texts returns the inline documents, then the one from the source.
func (c *compiler) texts(ctx context.Context) []text {
	var texts []text
	_, isList := c.given()["inline"].([]any)
	for i, inline := range c.Inline {
		t := inlineText(inline, "inline")
		if isList {
			t.path = t.path.Child(strconv.Itoa(i))
		}
		texts = append(texts, t)
	}
	if c.From == nil && len(texts) == 0 {
		c.failf(nil, "a %s needs inline or from", c.Type)
	}
	if c.From != nil {
		if t, ok := c.read(ctx, *c.From, "from"); ok {
			texts = append(texts, t)
		}
	}
	for _, t := range texts {
		c.quoted = append(c.quoted, manifest.QuotedVariables(t.File)...)
	}
	return texts
}
