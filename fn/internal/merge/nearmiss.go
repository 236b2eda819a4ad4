package merge

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/kube/image"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Deletion is something that a directive was to delete, and what it found.
type Deletion struct {
	// Parent is the key of the list or map that was searched, or "" at the top.
	Parent, Name string
	Found        bool
	// Near is a name there that Name nearly is, if it was not found.
	Near string
	// Elsewhere is the key of another list that has Name, if it was not found.
	Elsewhere string
}

// otherContainers gives, for each list of containers, the one that it is mistaken for.
var otherContainers = map[string]string{"containers": "initContainers", "initContainers": "containers"}

// seekElsewhere looks in a pod's other list of containers for those that were not found in one.
func seekElsewhere(deletions []Deletion, pod tree.Map, key string) {
	other := otherContainers[key]
	for i, d := range deletions {
		if !d.Found && d.Parent == key && slices.Contains(namesOf(tree.At[[]any](pod, other), kube.Key{Name: "name"}), d.Name) {
			deletions[i].Elsewhere = other
		}
	}
}

// deleting notes a deletion. names gives the names that are there.
func (m *Merger) deleting(name string, found bool, names func() []string) {
	d := Deletion{Name: name, Found: found}
	for _, token := range m.At.Child(m.path...) {
		if token != "*" {
			d.Parent = token
		}
	}
	if !found {
		d.Near = schema.NearMiss(name, names())
	}
	m.Deletions = append(m.Deletions, d)
}

func namesOf(list []any, key kube.Key) []string {
	names := make([]string, len(list))
	for i, element := range list {
		names[i], _ = keyText(element, key)
	}
	return names
}

// checkNewContainer refuses a new container that looks meant for one that is
// there, and that the patch does not name too.
func checkNewContainer(container tree.Map, base []any, inPatch map[string]int) *report.Fault {
	const most = 1000 // no pod has so many, and each is compared with each
	name, reference := tree.At[string](container, "name"), tree.At[string](container, "image")
	others := slices.DeleteFunc(slices.Clone(base[:min(len(base), most)]), func(c any) bool { return inPatch[tree.At[string](c, "name")] > 0 })
	near := schema.NearMiss(name, namesOf(others, kube.Key{Name: "name"}))
	if near != "" {
		return report.Faultf("this would add a container; did you mean %q?", near).WithID(report.NearMiss)
	}
	if len(container) != 2 || reference == "" {
		return nil
	}
	for _, other := range others {
		if sameRepository(tree.At[string](other, "image"), reference) {
			return report.Faultf("this would add a container with nothing but an image, of the repository that %q runs; did you mean that one?",
				tree.At[string](other, "name")).WithID(report.NearMiss)
		}
	}
	return nil
}

// sameRepository also holds if one image is under the longer path of a mirror.
func sameRepository(a, b string) bool {
	path := func(reference string) string {
		return "/" + strings.TrimPrefix(image.Split(reference).Repository, "library/")
	}
	return strings.HasSuffix(path(a), path(b)) || strings.HasSuffix(path(b), path(a))
}
