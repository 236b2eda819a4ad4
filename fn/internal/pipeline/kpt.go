package pipeline

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func packageOf(o krm.Object) string {
	return tree.At[string](krm.Annotations(o.Value), krm.PackagePath)
}

// adaptToKpt finds out whether kpt is the host, and renders in place. If so, it takes the Release's
// package for its folder, and refuses mutations that kpt would discard.
func (p *Plan) adaptToKpt(in *Input) (inPlace bool, err error) {
	config, catalog := p.Release.Object, p.Sources.Catalog
	kptfiles, err := catalog.OfKind("Kptfile", "kpt.dev/")
	if err != nil {
		return false, err
	}
	if !p.underKpt(in, kptfiles) {
		return false, nil
	}

	// A validator's config has no annotations, but its copy among the items has.
	if file, _ := krm.Origin(config.Value); file == "" && packageOf(config) == "" {
		copies, err := catalog.OfKind(config.Ref.Kind, config.Ref.Name)
		if err != nil {
			return false, err
		}
		i := slices.IndexFunc(copies, func(o krm.Object) bool { return o.Ref == config.Ref })
		if i >= 0 {
			config = copies[i]
		}
	}
	// Anyone can write the annotation, so it counts only where it names a package.
	dir := packageOf(config)
	if dir != "" && p.Options.Dir == "" {
		if _, err := os.Stat(filepath.Join(dir, "Kptfile")); err == nil {
			p.Sources.Dir = dir
		}
	}
	file, _ := krm.Origin(config.Value)
	for _, kptfile := range kptfiles {
		lists := func(stage string) bool {
			return slices.ContainsFunc(tree.At[[]any](kptfile.Value, "pipeline", stage), func(function any) bool {
				return path.Clean(tree.At[string](function, "configPath")) == file
			})
		}
		if len(p.Release.Mutations) > 0 && packageOf(kptfile) == packageOf(config) && lists("validators") && !lists("mutators") {
			p.Results = append(p.Results, p.Release.Object.Errorf(tree.Path{"mutations"},
				"the Kptfile lists %s only under validators, so kpt would discard these; list it under mutators", file))
		}
	}
	return p.mayRenderInPlace(), nil
}

func (p *Plan) underKpt(in *Input, kptfiles []krm.Object) bool {
	return len(kptfiles) > 0 || packageOf(p.Release.Object) != "" || firstIsFromPackage(in.Stream.Items)
}

func (p *Plan) mayRenderInPlace() bool {
	return p.Release.Spec.InPlace == nil || *p.Release.Spec.InPlace
}

func firstIsFromPackage(items []manifest.Item) bool {
	if len(items) == 0 || !strings.Contains(items[0].Text, "package-path") {
		return false
	}
	doc, err := items[0].Parse()
	return err == nil && slices.ContainsFunc(krm.Objects(doc), func(o krm.Object) bool { return packageOf(o) != "" })
}
