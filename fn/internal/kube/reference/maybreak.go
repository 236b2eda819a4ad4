package reference

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// MayBreak reports whether a change to one object may break a link, leaving aside
// a change of its identity. before is nil if it was created, and after if it was
// deleted. It is quick for changes that have nothing to do with links. The labels that
// the change adds are noted in x, since what they break depends on other objects.
func MayBreak(before, after tree.Map, x *Exclusions) bool {
	if after == nil {
		return before != nil
	}
	if changesMadeSecret(before, after) {
		return true
	}
	if !touchesLinks("", before, after, x) {
		return false
	}
	noteAddedLabels(before, after, x)
	return losesOffer(before, after) || changesSelector(before, after) || changesReference(before, after)
}

// touchesLinks looks only at what differs under a key, and errs toward true.
func touchesLinks(key string, old, v any, x *Exclusions) bool {
	if tree.Same(old, v) {
		return false
	}
	switch key {
	case "image", "args", "command", "resources", "replicas", "value", "tolerations", "affinity":
		return false
	case "selector", "podSelector", "key", "subPath", "port", "servicePort", "targetPort", "sectionName":
		return true
	case "data", "stringData", "binaryData", "labels": // whose keys are the user's
		for name, was := range tree.At[tree.Map](old) {
			now, has := tree.At[tree.Map](v)[name]
			if !has || key == "labels" && !tree.Equal(was, now) {
				return true
			}
		}
		if key == "labels" {
			x.noteAdded(tree.At[tree.Map](old), tree.At[tree.Map](v))
		}
		return false
	}
	switch v := v.(type) {
	case tree.Map:
		was, kept := tree.At[tree.Map](old), 0
		for name, child := range v {
			previous, had := was[name]
			if had {
				kept++
			}
			isIdentity := key == "metadata" && (name == "name" || name == "namespace")
			if !isIdentity && touchesLinks(name, previous, child, x) {
				return true
			}
		}
		return kept < len(was)
	case []any:
		was := tree.At[[]any](old)
		for i, element := range v {
			var previous any
			if i < len(was) {
				previous = was[i]
			}
			if touchesLinks("", previous, element, x) {
				return true
			}
		}
		return len(v) < len(was)
	}
	return old != nil
}

// noteAddedLabels notes what touchesLinks may have stopped short of.
func noteAddedLabels(before, after tree.Map, x *Exclusions) {
	old, now := labelledIn(before), labelledIn(after)
	for i := range min(len(old), len(now)) {
		x.noteAdded(old[i].labels, now[i].labels)
	}
}

func losesOffer(before, after tree.Map) bool {
	if isCore(before, "ConfigMap") || isCore(before, "Secret") {
		return slices.ContainsFunc(keysOf(before), func(key string) bool { return !hasKey(after, key) })
	}
	if isCore(before, "Service") && !holdsAll(portsOf(after), portsOf(before)) {
		return true
	}
	if !holdsAll(listenersOf(after), listenersOf(before)) {
		return true
	}
	return before != nil && !slices.EqualFunc(labelledIn(before), labelledIn(after), func(old, now labelled) bool {
		for label, v := range old.labels {
			if !tree.Equal(v, now.labels[label]) {
				return false
			}
		}
		return holdsAll(now.portNames(), old.portNames())
	})
}

func holdsAll(list, names []string) bool {
	return slices.Equal(list, names) || !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(list, name) })
}

func changesSelector(before, after tree.Map) bool {
	old, now := selectorOf(before), selectorOf(after)
	if now == nil {
		return false
	}
	if old != nil && (!old.hasTermsOf(now) || !slices.Equal(old.namespaces, now.namespaces)) {
		return true
	}
	return !holdsAll(portNamesUsedBy(before), portNamesUsedBy(after))
}

// changesReference reports whether a reference names a key or port that none did
// before, or has taken the place of another.
func changesReference(before, after tree.Map) bool {
	kept := map[wish]bool{}
	for _, r := range required(find(before)) {
		kept[r.wish()] = false
	}
	added := false
	for _, r := range required(find(after)) {
		w := r.wish()
		_, had := kept[w]
		if !had && w.part != "" {
			return true
		}
		kept[w], added = true, added || !had
	}
	for _, isKept := range kept {
		if added && !isKept {
			return true
		}
	}
	return false
}
