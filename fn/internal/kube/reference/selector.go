package reference

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// selector is the place where an object chooses pods or Services by their labels.
type selector struct {
	path        tree.Path
	kind        string // of what it chooses
	labels      tree.Map
	expressions []any
	// namespaces are those that it names to look in, or anyNamespace. With none, it looks in its own.
	namespaces []string
}

// addedByControllers are the labels that pods have and their templates do not.
var addedByControllers = []string{
	"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "controller-revision-hash", "pod-template-hash",
	"rollouts-pod-template-hash", "job-name", "batch.kubernetes.io/job-name", "batch.kubernetes.io/job-completion-index",
}

// selectorField returns the kind that an object selects, if any, and the field of its spec that does so.
func selectorField(object tree.Map) (kind, field string) {
	apiVersion, own := tree.At[string](object, "apiVersion"), tree.At[string](object, "kind")
	inGroup := func(group string) bool { return strings.HasPrefix(apiVersion, group) }
	switch {
	case own == "Service" && isCore(object, own),
		own == "PodDisruptionBudget" && inGroup("policy/"),
		own == "PodMonitor" && inGroup("monitoring.coreos.com/"):
		return "Pod", "selector"
	case own == "NetworkPolicy" && inGroup("networking.k8s.io/"):
		return "Pod", "podSelector"
	case own == "ServiceMonitor" && inGroup("monitoring.coreos.com/"):
		return "Service", "selector"
	}
	return "", ""
}

// selectorOf returns an object's selector, or nil if it has none that can be judged.
func selectorOf(object tree.Map) *selector {
	kind, field := selectorField(object)
	if kind == "" {
		return nil
	}
	written := tree.At[tree.Map](object, "spec", field)
	if isCore(object, "Service") {
		written = tree.Map{"matchLabels": written}
	}
	if tree.Get(object, "spec", "type") == "ExternalName" {
		return nil
	}
	return newSelector(tree.Path{"spec", field}, kind, written, namespacesOf(object))
}

// newSelector reads a label selector, less the terms that only a cluster can judge. It returns nil if no term is left.
func newSelector(path tree.Path, kind string, written tree.Map, namespaces []string) *selector {
	s := &selector{
		path: path, kind: kind, namespaces: namespaces,
		labels: tree.Clone(tree.At[tree.Map](written, "matchLabels")), expressions: slices.Clone(tree.At[[]any](written, "matchExpressions")),
	}
	isOpen := func(label string, v any) bool {
		return v == nil || tree.HoldsVariable(v) || tree.HoldsVariable(label) || slices.Contains(addedByControllers, label)
	}
	maps.DeleteFunc(s.labels, isOpen)
	s.expressions = slices.DeleteFunc(s.expressions, func(e any) bool {
		return isOpen(tree.At[string](e, "key"), e) || slices.ContainsFunc(tree.At[[]any](e, "values"), tree.HoldsVariable)
	})
	if len(s.labels)+len(s.expressions) == 0 {
		return nil
	}
	return s
}

func namespacesOf(object tree.Map) (namespaces []string) {
	chosen := tree.Get(object, "spec", "namespaceSelector")
	names := tree.At[[]any](chosen, "matchNames")
	if tree.Get(chosen, "any") == true || slices.ContainsFunc(names, tree.HoldsVariable) {
		return []string{anyNamespace}
	}
	for _, name := range names {
		namespaces = append(namespaces, tree.Text(name))
	}
	return namespaces
}

// NamesNamespaces reports whether an object selects in namespaces that it names, and so does not move with it.
func NamesNamespaces(object tree.Map) bool { return namespacesOf(object) != nil }

func (s *selector) hasTermsOf(other *selector) bool {
	return tree.Equal(s.labels, other.labels) && tree.Equal(s.expressions, other.expressions)
}

func (s *selector) matches(l labelled) bool {
	return l.kind == s.kind && selects(s.labels, s.expressions, l.labels)
}

// labelKey is what pod templates and Services are indexed under. With no label it stands for all in a namespace.
type labelKey struct{ kind, namespace, label, value string }

// anyValue stands in a labelKey for a value that holds a variable.
const anyValue = "*"

func (s *Set) indexLabels() map[labelKey][]*labelled {
	index := map[labelKey][]*labelled{}
	for i, m := range s.members {
		for _, l := range labelledIn(m.Value) {
			l.member = i
			for _, namespace := range []string{s.now()[i].Namespace, anyNamespace} {
				all := labelKey{kind: l.kind, namespace: namespace}
				index[all] = append(index[all], &l)
				for label, v := range l.labels {
					k := labelKey{l.kind, namespace, label, tree.Text(v)}
					if tree.HoldsVariable(v) {
						k.value = anyValue
					}
					index[k] = append(index[k], &l)
				}
			}
		}
	}
	return index
}

// shortlist returns lists that hold all that a selector matches in a namespace, by its rarest term.
func (s *Set) shortlist(sel *selector, namespace string) [][]*labelled {
	index := s.labels()
	best := [][]*labelled{index[labelKey{kind: sel.kind, namespace: namespace}]}
	fewest := len(best[0])
	try := func(label string, values ...any) {
		var lists [][]*labelled
		count := 0
		for _, v := range slices.Concat(values, []any{anyValue}) {
			list := index[labelKey{sel.kind, namespace, label, tree.Text(v)}]
			lists, count = append(lists, list), count+len(list)
		}
		if count < fewest {
			best, fewest = lists, count
		}
	}
	for _, label := range tree.Keys(sel.labels) {
		try(label, sel.labels[label])
	}
	for _, e := range sel.expressions {
		if tree.Get(e, "operator") == "In" {
			try(tree.At[string](e, "key"), tree.At[[]any](e, "values")...)
		}
	}
	return best
}

// selected yields what a member's selector chooses. What has no namespace may be deployed to any.
func (s *Set) selected(from int, sel *selector) iter.Seq[*labelled] {
	namespaces := []string{orDefault(s.now()[from].Namespace), ""}
	if sel.namespaces != nil {
		namespaces = append(slices.Clone(sel.namespaces), "")
	}
	return func(yield func(*labelled) bool) {
		for _, namespace := range namespaces {
			for _, list := range s.shortlist(sel, namespace) {
				for _, l := range list {
					if sel.matches(*l) && !yield(l) {
						return
					}
				}
			}
		}
	}
}

// firstSelected returns the first that a selector chooses and that has a named port, if one is given.
func (s *Set) firstSelected(from int, sel *selector, port string) *labelled {
	for l := range s.selected(from, sel) {
		if l.serves(port) {
			return l
		}
	}
	return nil
}

func (l labelled) serves(port string) bool { return port == "" || mayHold(l.portNames(), port) }

// namedPort is the place where an object names a port of what it selects.
type namedPort struct {
	path tree.Path
	name string
}

// portPaths says where each kind of object with a selector does that.
var portPaths = map[string]string{
	"Service": "spec/ports/targetPort", "NetworkPolicy": "spec/ingress/ports/port",
	"ServiceMonitor": "spec/endpoints/port", "PodMonitor": "spec/podMetricsEndpoints/port",
}

func namedPorts(object tree.Map) (ports []namedPort) {
	path := portPaths[tree.At[string](object, "kind")]
	if path == "" {
		return nil
	}
	new(finder).visit(object, path, func(f *finder, v any) {
		name := tree.At[string](v)
		_, err := strconv.Atoi(name)
		if name != "" && err != nil && !tree.HoldsVariable(name) {
			ports = append(ports, namedPort{f.path.Child(), name})
		}
	})
	return ports
}

func portNamesUsedBy(object tree.Map) (names []string) {
	for _, port := range namedPorts(object) {
		names = append(names, port.name)
	}
	return names
}
