// Package derive works out the Release that turns one set of objects into another.
package derive

import (
	"context"
	"errors"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Options say how to write a Release.
type Options struct {
	// Name is the Release's.
	Name string
	// Force leaves out the guards, so that the Release overwrites whatever it finds.
	Force bool
	// WithSecrets lets the Release hold the values of Secrets.
	WithSecrets bool
	// Managers are the field managers, besides kubectl, whose changes to a live object count.
	Managers []string
	// Warn, if not nil, is told of the faults of NEW that the Release has to allow.
	Warn func(report.Results)
}

// Release returns the text of a Release that gives the new objects from the old.
func Release(ctx context.Context, options Options, oldFiles, newFiles []manifest.File) (string, error) {
	known := map[string][]object{}
	old, oldStream, err := read(oldFiles, known)
	if err != nil {
		return "", err
	}
	now, _, err := read(newFiles, known)
	if err != nil {
		return "", err
	}
	if len(old) == 0 || len(now) == 0 {
		return "", errors.New("OLD and NEW must each hold at least one object")
	}
	now, err = withoutServer(old, now, options.Managers)
	if err != nil {
		return "", err
	}
	pairs, added, results := match(old, now)
	if results != nil {
		return "", results.Condense()
	}
	c := comparison{Options: options, pairs: pairs, added: added, namesakes: namesakesOf(old)}
	var text string
	for _, s := range c.styles(now) {
		d, results := c.draft(s)
		if results != nil {
			return "", results.Condense()
		}
		if len(d.changes) == 0 {
			return d.text(), nil
		}
		var allowed report.Results
		text, allowed, err = d.verify(ctx, pipeline.Files{Input: oldFiles, Stream: oldStream})
		if err != nil {
			continue
		}
		if options.Warn != nil && allowed != nil {
			options.Warn(allowed.Condense())
		}
		break
	}
	return text, err
}

// comparison is how NEW differs from OLD.
type comparison struct {
	Options
	pairs []pair
	added []object
	// namesakes says, by kindAndName, how the objects of OLD that share a kind and a name differ.
	namesakes map[report.Ref]namesakes
}

func kindAndName(ref report.Ref) report.Ref { return report.Ref{Kind: ref.Kind, Name: ref.Name} }

// style is one way to write a Release.
type style struct {
	images imageMoves
	// keepsReferences stops references from following an object to another namespace.
	keepsReferences bool
}

// styles returns those that can differ, from the one that carries over best to the plainest.
func (c comparison) styles(now []object) []style {
	styles := []style{{images: findImageMoves(c.pairs, now)}}
	if slices.ContainsFunc(c.pairs, pair.moves) {
		styles = append(styles, style{images: styles[0].images, keepsReferences: true})
	}
	if len(styles[0].images) > 0 {
		for _, s := range slices.Clone(styles) {
			styles = append(styles, style{keepsReferences: s.keepsReferences})
		}
	}
	return styles
}

// draft writes the moves of images, then the changes to each object, then the added objects.
func (c comparison) draft(s style) (d draft, results report.Results) {
	mutations := append([]any{}, s.images.mutations()...)
	d.changes = map[report.Ref]change{}
	addedKinds := map[string]bool{}
	for _, o := range c.added {
		addedKinds[o.ref.Kind] = true
	}
	for _, p := range c.pairs {
		if tree.Equal(p.old.value, p.now.value) {
			continue
		}
		p.old = s.images.apply(p.old)
		if p.now.value == nil && addedKinds[p.old.ref.Kind] {
			mutations = append(mutations, c.guardOfRename(p)...)
		}
		m := c.mutationFor(p)
		if m != nil {
			mutations = append(mutations, m)
		}
		if !c.WithSecrets && (p.now.ref.Kind == "Secret" || showsSecret(tree.At[[]any](m, "patches"), p.old.value, p.now.value)) {
			results = append(results, p.now.errorf("this changes a Secret, or a value that holds one"+secretAdvice))
		}
		d.changes[p.old.ref.Identity()] = change{m, p.now.value}
	}
	for _, o := range c.added {
		if !c.WithSecrets && (o.ref.Kind == "Secret" || hasSecret(o.value)) {
			results = append(results, o.errorf("this adds a Secret"+secretAdvice))
		}
		m := c.creation(o)
		mutations = append(mutations, m)
		d.changes[o.ref.Identity()] = change{m, o.value}
	}
	d.release = tree.Map{"apiVersion": schema.APIVersion, "kind": "Release", "metadata": tree.Map{"name": c.Name}, "mutations": mutations}
	if s.keepsReferences {
		d.release["spec"] = tree.Map{"followReferences": false}
	}
	return d, results
}
