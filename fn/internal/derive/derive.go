// Package derive works out the Release that turns one set of objects into another.
package derive

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Release returns the text of a Release that gives the new objects from the old.
func Release(name string, oldFiles, newFiles []manifest.File) (string, error) {
	known := map[string][]object{}
	old, err := read(oldFiles, known)
	if err != nil {
		return "", err
	}
	now, err := read(newFiles, known)
	if err != nil {
		return "", err
	}
	if len(old) == 0 || len(now) == 0 {
		return "", errors.New("OLD and NEW must each hold at least one object")
	}
	pairs, results := match(old, now)
	namesakes := groupBy(old, func(ref report.Ref) report.Ref { return report.Ref{Kind: ref.Kind, Name: ref.Name} })
	mutations := []any{}
	for _, p := range pairs {
		m := tree.Map{"target": target(p.old.ref, namesakes[report.Ref{Kind: p.old.ref.Kind, Name: p.old.ref.Name}])}
		switch {
		case p.now.value == nil:
			m["type"], m["inline"] = schema.StrategicMerge, []any{"$patch: delete"}
		case tree.Equal(p.old.value, p.now.value):
			continue
		case p.old.ref.Kind == "Secret":
			results = append(results, p.now.errorf("it has changed, and a Release must not hold a Secret's values; leave it out of both sides"))
		default:
			m["type"], m["patches"] = schema.JSONPatch, operations(p.old, p.now)
			if strings.Contains(tree.JSON(m["patches"]), "{{") {
				m["template"] = false
			}
		}
		mutations = append(mutations, m)
	}
	if results != nil {
		return "", results.Condense()
	}
	release := tree.Map{"apiVersion": schema.APIVersion, "kind": "Release", "metadata": tree.Map{"name": name}, "mutations": mutations}
	return manifest.Encode(release, "type", "target", "template", "op", "from", "path", "value"), nil
}

// object is an object without its host's annotations, and without its parsed text.
type object struct {
	value tree.Map
	ref   report.Ref
	at    manifest.Position
}

func (o object) errorf(problem string) report.Result {
	return report.Result{Severity: report.Error, Message: o.at.String() + ": " + o.ref.String() + ": " + problem, Ref: o.ref}
}

// read returns the objects that mutations can touch. known holds those of each
// text that has been read, since most of one side is found again in the other.
func read(files []manifest.File, known map[string][]object) ([]object, error) {
	objects, err := readStream(manifest.Cut(files...), known)
	if e, ok := errors.AsType[*manifest.Error](err); ok && e.Entangled {
		return readStream(manifest.Whole(files...), known)
	}
	return objects, err
}

func readStream(stream *manifest.Stream, known map[string][]object) (all []object, err error) {
	unknown := manifest.Stream{Items: slices.DeleteFunc(slices.Clone(stream.Items), func(item manifest.Item) bool { return known[item.Text] != nil })}
	objects, errs := make([][]object, len(unknown.Items)), make([]error, len(unknown.Items))
	manifest.InParallel(unknown.Batches(), func(_ int, b manifest.Batch) {
		i := b.Start
		for doc, err := range manifest.ParseEach(b.Items) {
			if errs[i] = err; err == nil {
				objects[i], errs[i] = objectsOf(doc)
			}
			i++
		}
	})
	for i, item := range unknown.Items {
		if known[item.Text] = objects[i]; errs[i] != nil {
			return nil, errs[i]
		}
	}
	for _, item := range stream.Items {
		all = append(all, known[item.Text]...)
	}
	return all, nil
}

func objectsOf(doc *manifest.Document) (objects []object, err error) {
	for _, o := range krm.Objects(doc) {
		if results := o.Check(); results != nil {
			return nil, results
		}
		if visible, _ := krm.Hide(o.Value); !krm.IsOurs(o.Ref) && !krm.IsKptfile(o.Ref) {
			objects = append(objects, object{visible, o.Ref, o.Position()})
		}
	}
	return objects, nil
}

// pair is an old object and what became of it: nothing, if now is zero.
type pair struct{ old, now object }

func groupBy(objects []object, key func(report.Ref) report.Ref) map[report.Ref][]object {
	groups := map[report.Ref][]object{}
	for _, o := range objects {
		groups[key(o.ref)] = append(groups[key(o.ref)], o)
	}
	return groups
}

// match pairs objects by identity, and then one that has only changed its namespace.
func match(old, now []object) (pairs []pair, results report.Results) {
	anywhere := func(ref report.Ref) report.Ref {
		ref.Namespace = ""
		return ref.Identity()
	}
	oldByID, nowByID := groupBy(old, report.Ref.Identity), groupBy(now, report.Ref.Identity)
	onlyIn := func(objects []object, other map[report.Ref][]object) []object {
		return slices.DeleteFunc(slices.Clone(objects), func(o object) bool { return other[o.ref.Identity()] != nil })
	}
	added := onlyIn(now, oldByID)
	left, arrived := groupBy(onlyIn(old, nowByID), anywhere), groupBy(added, anywhere)
	moved := func(o object) bool { return len(left[anywhere(o.ref)]) == 1 && len(arrived[anywhere(o.ref)]) == 1 }
	for _, o := range old {
		before, after := oldByID[o.ref.Identity()], nowByID[o.ref.Identity()]
		switch {
		case after == nil && moved(o):
			pairs = append(pairs, pair{o, arrived[anywhere(o.ref)][0]})
		case after == nil && o.at == before[0].at, len(before) == 1 && len(after) == 1:
			pairs = append(pairs, pair{o, append(after, object{})[0]})
		case after != nil && !slices.EqualFunc(before, after, func(a, b object) bool { return tree.Equal(a.value, b.value) }):
			results = append(results, o.errorf("one side has this object more than once, so no target can tell which has changed"))
		}
	}
	for _, o := range added {
		if !moved(o) {
			results = append(results, o.errorf("it is only in NEW, and a Release cannot add objects; add it to the manifests"))
		}
	}
	return pairs, results
}

// target names the group and namespace only where they tell the object from its
// namesakes, so that it also fits a variant in another namespace.
func target(ref report.Ref, namesakes []object) tree.Map {
	exactly := func(text string) string {
		if text == "" {
			return "^$"
		} else if mutation.IsLiteral(text) {
			return text
		}
		return regexp.QuoteMeta(text)
	}
	t := tree.Map{"kind": exactly(ref.Kind), "name": exactly(ref.Name)}
	for _, o := range namesakes {
		if group := ref.Identity().APIVersion; o.ref.Identity().APIVersion != group {
			t["group"] = strings.Replace(exactly(group), "^$", "core", 1)
		}
		if o.ref.Namespace != ref.Namespace {
			t["namespace"] = exactly(ref.Namespace)
		}
	}
	return t
}
