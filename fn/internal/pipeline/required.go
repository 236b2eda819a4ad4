package pipeline

import (
	"errors"
	"path/filepath"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/source"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// policyScope returns the scope of a GateSet that the caller requires. It holds
// nothing that the Release's author can write: no manifest, no value of the
// Release, and no file from the Release's folder unless the set is there too.
func (p *Plan) policyScope(set krm.Object) (source.Scope, error) {
	release := p.Release.Object
	policyFile, releaseFile := set.Position().File, release.Position().File
	policyDir, _ := source.FolderOf(set)
	releaseDir, releaseHasDir := source.FolderOf(release)
	catalog := p.Sources.Catalog.From(policyFile, func(file string) bool {
		dir := filepath.Dir(file)
		return file != releaseFile && (within(policyDir, dir) == "." || !releaseHasDir || !filepath.IsLocal(within(releaseDir, dir)))
	})
	var cluster krm.Cluster
	if p.Options.Cluster != "" {
		var err error
		cluster, err = krm.FindCluster(catalog, "", p.Options.Cluster)
		if err != nil && !errors.Is(err, krm.ErrNotFound) {
			return source.Scope{}, err
		}
		cluster.Metadata = tree.With(cluster.Metadata, p.Options.Cluster, "name")
	}
	layers, _ := p.Options.layers(nil, cluster) // the plan reports their faults
	variables := tree.Map{"cluster": p.Options.clusterKeys(cluster), "values": layers.merged(), "self": tree.Map{}}
	return source.Scope{Catalog: catalog, Namespace: set.Ref.Namespace, Dir: policyDir, Variables: variables, Shared: p.Sources.Shared}, nil
}

// within returns the way from one folder to another, however each is spelt.
func within(base, dir string) string {
	resolve := func(path string) string {
		if linked, err := filepath.EvalSymlinks(path); err == nil {
			path = linked
		}
		absolute, _ := filepath.Abs(path) // without a working folder, no relative file could have been read
		return absolute
	}
	way, _ := filepath.Rel(resolve(base), resolve(dir)) // "" if it is on another drive
	return way
}
