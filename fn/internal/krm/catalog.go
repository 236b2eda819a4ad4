package krm

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// ErrNotFound is wrapped by the error for an object that is not there.
var ErrNotFound = errors.New("is not in the input")

// Catalog finds objects as they came in. It parses only the items whose text
// mentions what is sought, and is safe for concurrent use.
type Catalog struct {
	support []Object
	items   []manifest.Item
	// supportOfKind and supporting are worked out when first needed.
	supportOfKind func() map[string][]Object
	supporting    func() *Catalog

	mu         sync.Mutex
	mentioning map[string][]int
	parsed     map[int][]Object
	entangled  error
	// byName indexes a kind once it has been searched often.
	searches map[string]int
	// definitions holds a func() ([]*kube.Definition, error) for each group and kind.
	definitions sync.Map
	byName      map[string]func() (map[string][]Object, error)
}

// NewCatalog returns a catalog of the objects given beside the Release, and of
// the items of the input.
func NewCatalog(support []Object, items []manifest.Item) *Catalog {
	return &Catalog{
		support: support, items: items, mentioning: map[string][]int{}, parsed: map[int][]Object{},
		supportOfKind: sync.OnceValue(func() map[string][]Object { return byKind(support) }),
		supporting:    sync.OnceValue(func() *Catalog { return NewCatalog(support, nil) }),
		searches:      map[string]int{}, byName: map[string]func() (map[string][]Object, error){},
	}
}

// Supporting returns a catalog of only the objects given beside the Release.
func (c *Catalog) Supporting() *Catalog { return c.supporting() }

func byKind(objects []Object) map[string][]Object {
	index := map[string][]Object{}
	for _, o := range objects {
		index[o.Ref.Kind] = append(index[o.Ref.Kind], o)
	}
	return index
}

// From returns a catalog of the objects of one file, and of those given beside the
// Release in the other files that are chosen.
func (c *Catalog) From(file string, chosen func(file string) bool) *Catalog {
	support := slices.DeleteFunc(slices.Clone(c.support), func(o Object) bool { return o.doc.File != file && !chosen(o.doc.File) })
	return NewCatalog(support, slices.DeleteFunc(slices.Clone(c.items), func(item manifest.Item) bool { return item.File != file }))
}

// OfKind returns the objects of a kind: all that were given beside the Release,
// then at least those in the input whose text holds each of the words.
func (c *Catalog) OfKind(kind string, words ...string) ([]Object, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, scanned := c.mentioning[kind]; !scanned {
		var indexes []int
		for i := range c.items {
			if strings.Contains(c.items[i].Text, kind) {
				indexes = append(indexes, i)
			}
		}
		c.mentioning[kind] = indexes
	}
	found := slices.Clone(c.supportOfKind()[kind])
	for _, i := range c.mentioning[kind] {
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(c.items[i].Text, word) }) {
			continue
		}
		if _, done := c.parsed[i]; !done {
			doc, err := c.items[i].Parse()
			if manifest.IsEntangled(err) {
				c.entangled = err
			}
			if err != nil {
				return nil, err
			}
			c.parsed[i] = Objects(doc)
		}
		found = append(found, c.parsed[i]...)
	}
	return slices.DeleteFunc(found, func(o Object) bool { return o.Ref.Kind != kind || !inItsGroup(o.Ref) }), nil
}

// Definitions returns what the CRDs of a kind say of its versions.
func (c *Catalog) Definitions(group, kind string) ([]*kube.Definition, error) {
	if kind == "CustomResourceDefinition" {
		return nil, nil // none defines it, and every one would have to be read to learn that
	}
	if get, known := c.definitions.Load([2]string{group, kind}); known {
		return get.(func() ([]*kube.Definition, error))()
	}
	get, _ := c.definitions.LoadOrStore([2]string{group, kind}, sync.OnceValues(func() (all []*kube.Definition, err error) {
		crds, err := c.OfKind("CustomResourceDefinition", group, kind)
		for _, crd := range crds {
			if tree.Get(crd.Value, "spec", "group") == group && tree.Get(crd.Value, "spec", "names", "kind") == kind {
				all = append(all, kube.Definitions(crd.Value)...)
			}
		}
		return all, err
	}))
	return get.(func() ([]*kube.Definition, error))()
}

// Entangled returns the error of an item that a lookup could not parse apart
// from its neighbours, if there was one.
func (c *Catalog) Entangled() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entangled
}

// inItsGroup tells the kinds that we look for from their namesakes.
func inItsGroup(ref report.Ref) bool {
	group, _ := ref.GroupVersion()
	switch ref.Kind {
	case "ConfigMap", "Secret":
		return group == ""
	case "CustomResourceDefinition":
		return group == "apiextensions.k8s.io"
	case "Cluster", "MutationSet", "Gate", "GateSet", "Blocklist", "Kptfile":
		return IsOurs(ref) || IsKptfile(ref)
	}
	return true
}

// Ours returns every object of one of our kinds.
func (c *Catalog) Ours(kind string) ([]Object, error) {
	own, err := c.OfKind(kind, schema.Group)
	if err != nil {
		return nil, err
	}
	convoy, err := c.OfKind(kind, schema.ConvoyGroup)
	for _, o := range convoy {
		if !slices.ContainsFunc(own, o.is) {
			own = append(own, o)
		}
	}
	return slices.DeleteFunc(own, func(o Object) bool { return !IsOurs(o.Ref) }), err
}

func (o Object) is(other Object) bool { return o.doc == other.doc && slices.Equal(o.path, other.path) }

// Find returns the object of a kind that has, or had, a name. It is in the
// namespace or in none; if no namespace is given, it is the only one so named.
func (c *Catalog) Find(kind, namespace, name string) (Object, error) {
	candidates, err := c.named(kind, name)
	if err != nil {
		return Object{}, err
	}
	if len(candidates) == 1 && isSought(candidates[0], namespace, name) {
		return candidates[0], nil
	}
	var best []Object
	bestRank := 0
	for _, o := range candidates {
		rank := c.rank(o, namespace, name)
		switch {
		case rank > bestRank:
			best, bestRank = []Object{o}, rank
		case rank == bestRank && rank > 0:
			best = append(best, o)
		}
	}
	switch len(best) {
	case 0:
		return Object{}, c.notFound(kind, namespace, name)
	case 1:
		return best[0], nil
	}
	places := make([]string, len(best))
	for i, o := range best {
		places[i] = fmt.Sprintf("%s (%s)", o.Ref, o.Position())
	}
	return Object{}, fmt.Errorf("more than one %s is named %q: %s; remove one, or give the Release the namespace of the one meant",
		kind, name, report.List(places))
}

// named returns at least the objects of a kind that have, or had, a name.
func (c *Catalog) named(kind, name string) ([]Object, error) {
	const often = 32
	c.mu.Lock()
	c.searches[kind]++
	if c.searches[kind] == often {
		c.byName[kind] = sync.OnceValues(func() (map[string][]Object, error) {
			all, err := c.OfKind(kind)
			index := map[string][]Object{}
			for _, o := range all {
				for _, name := range slices.Compact(slices.Sorted(slices.Values(append(EarlierNames(o.Value), o.Ref.Name)))) {
					index[name] = append(index[name], o)
				}
			}
			return index, err
		})
	}
	byName := c.byName[kind]
	c.mu.Unlock()
	if byName != nil {
		// After an error, the search below says whether it concerns this name.
		if index, err := byName(); err == nil {
			return index[name], nil
		}
	}
	return c.OfKind(kind, name)
}

// rank is 0 for an object that is not the one sought. Else it prefers one given
// beside the Release, then a present name, then the very namespace.
func (c *Catalog) rank(o Object, namespace, name string) int {
	if !isSought(o, namespace, name) {
		return 0
	}
	rank := 1
	for _, merit := range []bool{slices.ContainsFunc(c.supportOfKind()[o.Ref.Kind], o.is), o.Ref.Name == name, isOrWasIn(o, namespace)} {
		rank *= 2
		if merit {
			rank++
		}
	}
	return rank
}

func isSought(o Object, namespace, name string) bool {
	hasName := o.Ref.Name == name || slices.Contains(EarlierNames(o.Value), name)
	return hasName && (namespace == "" || o.Ref.Namespace == "" || isOrWasIn(o, namespace))
}

func isOrWasIn(o Object, namespace string) bool {
	return namespace != "" && (o.Ref.Namespace == namespace || slices.Contains(EarlierNamespaces(o.Value), namespace))
}

func (c *Catalog) notFound(kind, namespace, name string) error {
	all, err := c.OfKind(kind)
	if err != nil {
		return err
	}
	var names []string
	for _, o := range all {
		if o.Ref.Name == name {
			return fmt.Errorf("%s %q of namespace %q %w; there is one in %q", kind, name, namespace, ErrNotFound, o.Ref.Namespace)
		}
		names = append(names, o.Ref.Name)
	}
	return fmt.Errorf("%s %q %w%s", kind, name, ErrNotFound, schema.Suggest(name, names))
}
