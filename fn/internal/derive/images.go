package derive

import (
	"slices"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube/image"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// imageGroup is the images that have a value in one field: registry or name.
type imageGroup struct{ field, value string }

// groupsOf returns the groups of an image, the widest first.
func groupsOf(r image.Reference) []imageGroup {
	return []imageGroup{{"registry", r.Registry}, {"name", r.Name}}
}

// imageMoves gives the new registry of each group that has moved to one.
type imageMoves map[imageGroup]string

// findImageMoves finds the groups that NEW no longer has, because their images
// changed to one other registry. now is all of NEW.
func findImageMoves(pairs []pair, now []object) imageMoves {
	remains := map[imageGroup]bool{}
	for _, o := range now {
		for _, r := range imagesOf(o) {
			for _, group := range groupsOf(r) {
				remains[group] = true
			}
		}
	}
	destinations := map[imageGroup][]string{}
	var moved []image.Reference
	for _, p := range pairs {
		if tree.Same(p.old.value, p.now.value) {
			continue
		}
		after := imagesOf(p.now)
		for _, before := range imagesOf(p.old) {
			for _, registry := range newRegistries(before, after) {
				moved = append(moved, before)
				for _, group := range groupsOf(before) {
					if !slices.Contains(destinations[group], registry) {
						destinations[group] = append(destinations[group], registry)
					}
				}
			}
		}
	}
	moves := imageMoves{}
	for _, r := range moved {
		for _, group := range groupsOf(r) {
			if !remains[group] && len(destinations[group]) == 1 {
				moves[group] = destinations[group][0]
				break
			}
		}
	}
	return moves
}

// imagesOf returns the images that a mutation with no named target reaches.
func imagesOf(o object) (images []image.Reference) {
	if krm.IsLocalConfig(o.value) {
		return nil
	}
	for _, use := range image.Find(o.value) {
		images = append(images, image.Split(use.Image))
	}
	return images
}

// newRegistries returns the registries that make one of the candidates of an image.
func newRegistries(before image.Reference, candidates []image.Reference) (registries []string) {
	for _, after := range candidates {
		registry, found := strings.CutSuffix(after.Name, "/"+before.Repository)
		if found && after != before && inRegistry(before, registry) == after {
			registries = append(registries, registry)
		}
	}
	return registries
}

func inRegistry(r image.Reference, registry string) image.Reference {
	want := r
	want.Registry = registry
	changed, _ := r.Change(want) // after a fault, it is r
	return changed
}

// apply returns an object as the moves' mutations leave it.
func (m imageMoves) apply(o object) object {
	if len(m) == 0 || krm.IsLocalConfig(o.value) {
		return o
	}
	for _, use := range image.Find(o.value) {
		r := image.Split(use.Image)
		for _, group := range groupsOf(r) {
			if registry, moves := m[group]; moves {
				o.value = use.Set(o.value, inRegistry(r, registry).String())
				break
			}
		}
	}
	return o
}

// mutations returns one for each new registry. Their conditions leave a
// variant's images from elsewhere alone, and hold for nothing on a second run.
func (m imageMoves) mutations() (mutations []any) {
	values := map[string]map[string][]string{} // by the new registry, then by field
	for group, registry := range m {
		if values[registry] == nil {
			values[registry] = map[string][]string{}
		}
		values[registry][group.field] = append(values[registry][group.field], strconv.Quote(group.value))
	}
	for _, registry := range tree.Keys(values) {
		var conditions []string
		for _, field := range tree.Keys(values[registry]) {
			quoted := slices.Sorted(slices.Values(values[registry][field]))
			conditions = append(conditions, "item."+field+" in ["+strings.Join(quoted, ", ")+"]")
		}
		mutations = append(mutations, tree.Map{
			"type": schema.StrategicMerge, "at": "images", "target": tree.Map{"when": strings.Join(conditions, " || ")},
			"inline": []any{strings.TrimSpace(manifest.Encode(tree.Map{"registry": registry}))},
		})
	}
	return mutations
}
