package gate

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/source"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// compiler gathers the gates of one Release, and their faults.
type compiler struct {
	// sources is the scope of the owner at hand, and everything the catalog of all objects.
	sources    source.Scope
	everything *krm.Catalog
	created    schema.Time // the Release's, unless the gates at hand are required
	trustSets  bool
	required   bool // the gates at hand come from --require
	gates      Gates
	results    report.Results
	// within lists the sets and Gate objects being compiled, outermost first.
	within []report.Ref
	// compiled holds the sets, with nil, and the Gate objects that are done.
	compiled map[report.Ref]*Gate
	names    map[string]bool
}

func newCompiler(sources source.Scope) *compiler {
	return &compiler{sources: sources, everything: sources.Catalog, compiled: map[report.Ref]*Gate{}, names: map[string]bool{}}
}

// Compile returns the required gates, then the Release's own. They are of no use
// if the results hold an error. policyScope gives the scope of a required set.
func Compile(release *krm.Release, sources source.Scope, policyScope func(set krm.Object) (source.Scope, error), options Options) (Gates, report.Results) {
	c := newCompiler(sources)
	c.required, c.trustSets = true, options.TrustSets
	for _, name := range options.Require {
		set, err := sources.Catalog.Find("GateSet", "", name)
		if err == nil {
			c.sources, err = policyScope(set)
		}
		if err == nil {
			err = c.set(set)
		}
		if err != nil {
			c.results = append(c.results, report.Errorf("--require: %v", err)...)
		}
	}
	c.required, c.sources, c.created = false, sources, release.Metadata.CreationTimestamp
	c.list(release.Object, release.Spec.Gates)
	for _, name := range options.Override {
		if !c.names[name] && !c.results.Failed() {
			c.results = append(c.results, report.Errorf("--override: there is no gate %q%s", name, schema.Suggest(name, tree.Keys(c.names)))...)
		}
	}
	return c.gates, c.results.Distinct()
}

// Check returns the faults of a Gate, GateSet or Blocklist.
func Check(o krm.Object, sources source.Scope) report.Results {
	sources.Namespace = o.Ref.Namespace
	c := newCompiler(sources)
	var err error
	switch o.Ref.Kind {
	case "Gate":
		_, err = c.object(o)
	case "GateSet":
		err = c.set(o)
	default:
		_, c.results = blocksOf(o)
	}
	return append(c.results.WithoutEchoes(), report.Of(err)...)
}

// list compiles the spec.gates of a Release or a GateSet.
func (c *compiler) list(owner krm.Object, gates []schema.Gate) {
	for i, given := range gates {
		e := entry{compiler: c, Gate: given, owner: owner, path: tree.Path{"spec", "gates", strconv.Itoa(i)}}
		switch {
		case given.Extend != "" && len(e.fields()) > 1:
			e.failf(nil, "an entry with extend has no other field")
		case given.Extend != "":
			err := c.extend(owner, given.Extend)
			if err != nil && (!c.trustSets || !errors.Is(err, krm.ErrNotFound)) {
				e.failf(tree.Path{"extend"}, "%v", err)
			}
		case c.names[given.Name]:
			e.failf(tree.Path{"name"}, "another gate, perhaps an inherited one, has this name")
		default:
			c.names[given.Name] = given.Name != ""
			if given.Name == "" {
				e.failf(nil, "a gate needs a name")
			}
			c.gates = append(c.gates, e.compile())
		}
	}
}

// find looks in the owner's namespace, but for a required set in all of them:
// there a namesake must be an error, and not win by its namespace.
func (c *compiler) find(kind string, owner krm.Object, name string) (krm.Object, error) {
	if c.required {
		owner.Ref.Namespace = ""
	}
	return c.sources.Catalog.Find(kind, owner.Ref.Namespace, name)
}

func (c *compiler) extend(owner krm.Object, name string) error {
	o, err := c.find("GateSet", owner, name)
	if err != nil {
		return err
	}
	return c.set(o)
}

// set adds a GateSet's gates, unless they have been added by another way.
func (c *compiler) set(o krm.Object) error {
	_, err := c.once(o, func() *Gate {
		var set schema.GateSet
		c.results = append(c.results, o.Decode(&set)...)
		c.list(o, set.Spec.Gates)
		return nil
	})
	return err
}

// object compiles a Gate object.
func (c *compiler) object(o krm.Object) (*Gate, error) {
	return c.once(o, func() *Gate {
		var object schema.GateObject
		c.results = append(c.results, o.Decode(&object)...)
		e := entry{compiler: c, Gate: object.Spec, owner: o, path: tree.Path{"spec"}}
		e.Name = o.Ref.Name
		if e.Extend != "" {
			e.failf(tree.Path{"extend"}, "a Gate holds one gate; only a GateSet or a Release can extend")
		}
		return e.compile()
	})
}

func (c *compiler) once(o krm.Object, compile func() *Gate) (*Gate, error) {
	if i := slices.Index(c.within, o.Ref); i >= 0 {
		var names []string
		for _, ref := range c.within[i:] {
			names = append(names, ref.Name)
		}
		return nil, report.Faultf("there is a cycle: %v -> %v", strings.Join(names, " -> "), o.Ref.Name)
	}
	if _, done := c.compiled[o.Ref]; !done {
		outer := c.sources
		c.within, c.sources = append(c.within, o.Ref), outer.Beside(o)
		g := compile()
		c.compiled[o.Ref], c.within, c.sources = g, c.within[:len(c.within)-1], outer
	}
	return c.compiled[o.Ref], nil
}
