package mutation

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube/reference"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// snapshot is all the objects as a stage found them. It is safe for concurrent use.
type snapshot struct {
	*reference.Set
	members []reference.Member
	steps   [][]Step

	// These hold a func() sighting for each member and each kind that has been read, each member that
	// has been hashed, and each kind in which a name was not found.
	byMember, byKind, hashes, namesByKind sync.Map
}

// sighting is what a template or expression gets of other objects, and whether a Secret's values may be in it.
type sighting struct {
	value  any
	secret bool
}

func (set *wholeSet) snapshot() *snapshot {
	subjects := set.inOrder()
	shot := &snapshot{members: make([]reference.Member, len(subjects)), steps: make([][]Step, len(subjects))}
	set.eachIndex(len(subjects), func(i int) {
		shot.members[i], shot.steps[i] = set.member(subjects[i]), subjects[i].allSteps()
	})
	shot.Set = reference.NewSet(shot.members)
	return shot
}

func (set *wholeSet) member(s *subject) reference.Member {
	renamedBy := 0
	if s.isRenamed() {
		renamedBy = s.renamedBy.order + 1
	}
	return reference.Member{
		Before: s.source.Ref, Past: s.past, RenamedBy: renamedBy, Value: s.value, ClusterScoped: s.value != nil && set.pass.isClusterScoped(s.ref),
		EarlierNames: s.earlierNames, EarlierNamespaces: krm.EarlierNamespaces(s.source.Value),
	}
}

func once(cache *sync.Map, key any, see func() sighting) sighting {
	get, found := cache.Load(key)
	if !found {
		get, _ = cache.LoadOrStore(key, sync.OnceValue(see))
	}
	return get.(func() sighting)()
}

func (shot *snapshot) see(i int) sighting {
	return once(&shot.byMember, i, func() sighting { return sight(shot.members[i].Value, shot.steps[i]) })
}

func sight(object tree.Map, steps []Step) sighting {
	visible, _ := krm.Hide(object)
	return sighting{expr.WithoutNulls(visible), holdsSecret(object) || tainted(steps)}
}

// others is expr.Others for one scope.
type others struct {
	*snapshot
	scope *scope
}

func (o others) take(seen sighting) any {
	o.scope.sawSecret = o.scope.sawSecret || seen.secret
	return seen.value
}

// Lookup implements expr.Others.
func (o others) Lookup(kind, name string, namespace ...string) (tree.Map, error) {
	in := append(namespace, o.scope.ref.Namespace)[0]
	found := o.Set.Lookup(kind, in, name)
	if len(found) == 1 {
		return o.take(o.see(found[0])).(tree.Map), nil
	}
	if len(found) > 1 {
		return nil, report.Faultf("lookup finds several: %v; give the namespace as a third argument, or the kind as Kind.group", report.List(o.names(found)))
	}
	beside, err := o.scope.pass.catalog.Supporting().Find(kind, in, name)
	if err == nil {
		return o.take(sight(beside.Value, nil)).(tree.Map), nil
	}
	sought := report.Ref{Kind: kind, Namespace: in, Name: name}.String()
	if elsewhere := o.Set.Lookup(kind, "", name); elsewhere != nil {
		return nil, report.Faultf("lookup finds no %v, but there is %v; give its namespace as a third argument", sought, report.List(o.names(elsewhere)))
	}
	names := once(&o.namesByKind, kind, func() sighting { return sighting{value: o.namesOfKind(kind)} }).value.([]string)
	if names == nil {
		return nil, report.Faultf("lookup finds no %v%v", sought, schema.Suggest(kind, o.Kinds()))
	}
	if len(names) > mostSuggested {
		names = []string{schema.NearMiss(name, names)} // which is much quicker to find than the nearest
	}
	return nil, report.Faultf("lookup finds no %v%v", sought, schema.Suggest(name, names))
}

// mostSuggested is how many names are searched for the nearest. Every object may miss, so this bounds the time that each takes.
const mostSuggested = 100

// namesOfKind returns the names of the first members of a kind.
func (shot *snapshot) namesOfKind(kind string) (names []string) {
	members := shot.OfKind(kind)
	for _, i := range members[:min(len(members), 1000)] {
		names = append(names, shot.ref(i).Name)
	}
	return names
}

// ref returns what a message may call a member.
func (shot *snapshot) ref(i int) report.Ref {
	ref := manifest.RefOf(shot.members[i].Value)
	if tainted(shot.steps[i]) && (ref != shot.members[i].Before || shot.steps[i][0].Before == nil) {
		return report.Ref{Kind: shot.members[i].Before.Kind, Name: report.Withheld}
	}
	return ref
}

func (shot *snapshot) names(members []int) []string {
	names := make([]string, len(members))
	for n, i := range members {
		names[n] = shot.ref(i).String()
	}
	return names
}

// Objects implements expr.Others.
func (o others) Objects(kind string) ([]any, error) {
	if fault := o.checkKind(kind); fault != nil {
		return nil, fault
	}
	return o.take(once(&o.byKind, kind, func() sighting {
		list, secret := []any{}, false
		for _, i := range o.OfKind(kind) {
			seen := sight(o.members[i].Value, o.steps[i])
			list, secret = append(list, seen.value), secret || seen.secret
		}
		return sighting{list, secret}
	})).([]any), nil
}

// checkKind refuses a kind that no object has, if it looks meant for one that is there.
func (o others) checkKind(kind string) *report.Fault {
	if o.HasKind(kind) || o.scope.allows(report.NearMiss) {
		return nil
	}
	bare, _, _ := strings.Cut(kind[strings.LastIndexByte(kind, '/')+1:], ".")
	for _, known := range o.Kinds() {
		isVariant := strings.EqualFold(bare, known) || strings.EqualFold(bare, known+"es") || schema.Nearly(strings.ToLower(bare), strings.ToLower(known))
		if isVariant && !strings.HasPrefix(kind, known+".") {
			return report.Faultf("no object has the kind %q; did you mean %q?", kind, known).WithID(report.NearMiss)
		}
	}
	return nil
}

// ConfigHash implements expr.Others. A hash gives no value away, so it is no secret.
func (o others) ConfigHash(object tree.Map) string {
	hash, owner := sha256.New(), object
	if object["kind"] == nil { // a part of the object at work, such as its pod template
		owner = o.scope.value
	}
	for _, i := range o.ConfigOf(owner, object) {
		own := once(&o.hashes, i, func() sighting {
			config := o.members[i].Value
			return sighting{value: sha256.Sum256([]byte(tree.JSON([]any{config["kind"], config["data"], config["binaryData"], config["stringData"]})))}
		})
		_, _ = fmt.Fprintf(hash, "%x\n", own.value) // a hash takes any write
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
