package check

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// table holds rules by the Go names of a struct in k8s.io/api, such as "core.Container".
// A rule on one field names no other: it runs only where that field has changed.
type table map[string]*rules

// rules are what the server asks of one struct, beyond its types.
type rules struct {
	// required are the fields that must be set, parted by spaces, beyond those that the type itself requires.
	required string
	fields   fields
	// whole are the rules on several fields. They run if anything in the struct has changed.
	whole []rule
}

type (
	fields map[string]test
	rule   func(*node)
	// test checks a value that is there and has the right type. known is what was there before.
	test func(n *node, known any)
)

func whole(list ...rule) []rule { return list }

// allTables is built on first use, so that it costs nothing at start-up.
var allTables = sync.OnceValue(func() map[[2]string]*rules {
	byName := map[[2]string]*rules{}
	all := table{}
	for _, part := range []table{
		metadataRules(), podRules(), schedulingRules(), containerRules(), volumeRules(), workloadRules(),
		serviceRules(), networkRules(), configRules(), accessRules(), scalingRules(), storageRules(),
	} {
		maps.Copy(all, part)
	}
	for name, r := range all {
		pkg, name, _ := strings.Cut(name, ".")
		byName[[2]string{pkg, name}] = r
	}
	return byName
})

var noRules rules

func rulesOf(t *kube.Type) *rules {
	if !t.Is(kube.Struct) {
		return nil
	}
	if r := allTables()[[2]string{t.Package, t.Name}]; r != nil {
		return r
	}
	return &noRules
}

// check runs a test, which may be nil, on a value or on each element of a list.
func (t test) check(n *node, known any) {
	_, isList := n.value.([]any)
	if t != nil && !isList {
		t(n, known)
	} else if t != nil {
		for element := range n.elements {
			t(element, nil)
		}
	}
}

// checkWhole leaves out the rules on several fields unless every field is sound, as they would only repeat that.
func (r *rules) checkWhole(n *node, t *kube.Type, sound bool) {
	require := func(key string) {
		if !n.has(key) {
			n.get(key).invalid("%v needs this field%v", report.Words(t.Name), report.Words(valuesOf(t.Field(key))))
		}
	}
	for _, key := range t.Required {
		require(key)
	}
	for key := range strings.FieldsSeq(r.required) {
		if !slices.Contains(t.Required, key) && t.Field(key) != nil {
			require(key)
		}
	}
	if sound {
		n.walk.relational = true
		for _, check := range r.whole {
			check(n)
		}
		n.walk.relational = false
	}
}

func valuesOf(t *kube.Type) string {
	if t.Element() != nil {
		t = t.Element()
	}
	if t.Enum == nil {
		return ""
	}
	return ", with one of " + strings.Join(t.Enum, ", ")
}

// setAmong returns those of some fields, parted by spaces, that are set.
func setAmong(n *node, keys string) (set []string) {
	for key := range strings.FieldsSeq(keys) {
		if n.has(key) {
			set = append(set, key)
		}
	}
	return set
}

func inWords(keys string) report.Words { return report.Words(strings.ReplaceAll(keys, " ", ", ")) }

func atMostOne(keys string) rule {
	return func(n *node) {
		if set := setAmong(n, keys); len(set) > 1 {
			n.invalid("has both %v and %v, and may have only one of them", report.Words(set[0]), report.Words(set[1]))
		}
	}
}

func atLeastOne(keys string) rule {
	return func(n *node) {
		if setAmong(n, keys) == nil {
			n.invalid("needs one of %v", inWords(keys))
		}
	}
}

func exactlyOne(keys string) rule {
	return func(n *node) {
		atLeastOne(keys)(n)
		atMostOne(keys)(n)
	}
}

// onlyWhen allows some fields only where another has one of some values. "" stands for its default.
func onlyWhen(keys, other string, values ...string) rule {
	return func(n *node) {
		for _, key := range setAmong(n, keys) {
			v := n.get(key).value
			if n.isNot(other, values...) && !tree.Same(v, int64(0)) {
				n.get(key).invalid("may be set only where %v is %v", report.Words(other), report.Words(strings.Join(slices.DeleteFunc(slices.Clone(values), isEmpty), " or ")))
			}
		}
	}
}

func isEmpty(text string) bool { return text == "" }

// neededWhen asks for a field where another has one of some values.
func neededWhen(key, other string, values ...string) rule {
	return func(n *node) {
		if n.is(other, values...) && !n.has(key) {
			n.get(key).invalid("is needed where %v is %v", report.Words(other), n.get(other).shown())
		}
	}
}

// exactlyWhen is both of those.
func exactlyWhen(key, other string, values ...string) rule {
	return func(n *node) {
		onlyWhen(key, other, values...)(n)
		neededWhen(key, other, values...)(n)
	}
}

// unique asks that no two elements of a list have the same string in a field.
func unique(list, key string) rule {
	return func(n *node) {
		if len(tree.At[[]any](n.value, list)) < 2 {
			return
		}
		seen := map[string]bool{}
		for element := range n.get(list).elements {
			text := element.text(key)
			if text != "" && seen[text] {
				element.get(key).invalid("another of the %v has %v too, and each needs its own", report.Words(list), report.Value{V: text})
			}
			seen[text] = true
		}
	}
}

// notAbove asks that one integer is at most another, where both are given.
func notAbove(low, high string) rule {
	return func(n *node) {
		a, hasLow := n.integer(low)
		b, hasHigh := n.integer(high)
		if hasLow && hasHigh && a > b {
			n.get(low).invalid("must be at most %v, which is %v", report.Words(high), n.get(high).shown())
		}
	}
}
