package image

import (
	"cmp"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Use is one place where an object names an image.
type Use struct {
	Image string
	// Way leads from the object to the string that ends in the image.
	Way []Step
	// prefix is the rest of that string, such as --sidecar=.
	prefix string
}

// Step is a key of a map or, if Index is not negative, an element of a list.
type Step struct {
	Key   string
	Index int
}

// Find returns the images of an object, in the order of its sorted keys. An
// image is a string under an image key, or a container's argument or
// environment value that can be nothing else.
func Find(object tree.Map) []Use {
	f := finder{way: make([]Step, 0, 16)}
	f.fields(object, false)
	slices.SortFunc(f.uses, func(a, b Use) int {
		return slices.CompareFunc(a.Way, b.Way, func(a, b Step) int { return cmp.Or(strings.Compare(a.Key, b.Key), a.Index-b.Index) })
	})
	return f.uses
}

// Set returns the object with another image in this place.
func (u Use) Set(object tree.Map, image string) tree.Map {
	return set(object, u.Way, u.prefix+image).(tree.Map)
}

func set(v any, way []Step, text string) any {
	if len(way) == 0 {
		return text
	}
	step := way[0]
	if step.Index < 0 {
		m := v.(tree.Map)
		return tree.With(m, set(m[step.Key], way[1:], text), step.Key)
	}
	list := slices.Clone(v.([]any))
	list[step.Index] = set(list[step.Index], way[1:], text)
	return list
}

type finder struct {
	way  []Step
	uses []Use
}

func (f *finder) add(prefix, image string, rest ...Step) {
	f.uses = append(f.uses, Use{Image: image, Way: slices.Concat(f.way, rest), prefix: prefix})
}

func (f *finder) enter(step Step, v any, isContainer bool) {
	f.way = append(f.way, step)
	switch v := v.(type) {
	case tree.Map:
		f.fields(v, isContainer)
	case []any:
		for i, element := range v {
			if !tree.IsScalar(element) {
				f.enter(Step{Index: i}, element, isContainer)
			}
		}
	}
	f.way = f.way[:len(f.way)-1]
}

func (f *finder) fields(m tree.Map, isContainer bool) {
	switch m["kind"] {
	case "CustomResourceDefinition", "ConfigMap", "Secret", "StorageClass":
		return
	}
	image, hasImage := m["image"].(string)
	if image != "" && image != "auto" && (!f.mayNameAnotherThing(m) || isUnmistakable(image)) { // Istio's injector replaces auto
		f.add("", image, Step{"image", -1})
	}
	if isContainer || hasImage {
		f.container(m)
	}
	for key, v := range m {
		if !tree.IsScalar(v) && !holdsLabels(key) && (key != "status" || len(f.way) > 0) {
			f.enter(Step{key, -1}, v, key == "container" || key == "containers" || strings.HasSuffix(key, "Containers"))
		}
	}
}

// mayNameAnotherThing reports whether a map's image key is a Ceph disk, or a part of an image that a chart gives as a map.
func (f *finder) mayNameAnotherThing(m tree.Map) bool {
	isChartMap := m["registry"] != nil && !strings.ContainsAny(tree.At[string](m, "image"), ":@")
	return isChartMap || len(f.way) > 0 && f.way[len(f.way)-1].Key == "rbd"
}

// holdsLabels reports whether an image key under this one is only the name of a label or an annotation.
func holdsLabels(key string) bool {
	switch key {
	case "metadata", "labels", "annotations", "podLabels", "podAnnotations", "matchLabels", "selector", "nodeSelector":
		return true
	}
	return false
}

func (f *finder) container(m tree.Map) {
	for _, key := range [...]string{"command", "args"} {
		for i, argument := range tree.At[[]any](m, key) {
			f.setting(argument, Step{key, -1}, Step{Index: i})
		}
	}
	for i, entry := range tree.At[[]any](m, "env") {
		f.setting(tree.Get(entry, "value"), Step{"env", -1}, Step{Index: i}, Step{"value", -1})
	}
}

// setting adds an argument or an environment value if, after any =, it is wholly an image.
func (f *finder) setting(v any, rest ...Step) {
	text, _ := v.(string)
	cut := strings.LastIndexByte(text, '=') + 1
	prefix, image := text[:cut], text[cut:]
	if isUnmistakable(image) && !strings.ContainsAny(prefix, " \t\n,?") { // not the end of a script, a list or a URL
		f.add(prefix, image, rest...)
	}
}

// isUnmistakable reports whether text is a reference with a registry host, and a tag or digest.
func isUnmistakable(text string) bool {
	slash := strings.IndexByte(text, '/')
	if slash < 0 || !strings.Contains(text[slash:], ":") || !startsWithHost(text) {
		return false
	}
	host := text[:slash]
	if strings.HasSuffix(host, "kubernetes.io") || host == "cloud.google.com" || host == "github.com" {
		return false // a label and its value, or a branch
	}
	switch Split(text).Tag {
	case "NoSchedule", "PreferNoSchedule", "NoExecute":
		return false // a taint, such as example.com/gpu:NoSchedule
	}
	return IsValid(text)
}
