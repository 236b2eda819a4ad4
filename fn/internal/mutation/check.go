package mutation

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/merge"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// finding is something wrong with an outcome.
type finding struct {
	fault *report.Fault
	// isNew says that the place itself should not be there, whatever it holds.
	isNew bool
}

// checker walks what the mutations changed in one object.
type checker struct {
	found []finding
}

func (c *checker) add(id report.ID, format string, args ...any) {
	c.found = append(c.found, finding{fault: report.Faultf(format, args...).WithID(id)})
}

func (c *checker) addNew(id report.ID, format string, args ...any) {
	c.add(id, format, args...)
	c.found[len(c.found)-1].isNew = true
}

// under puts a token before the paths of the findings from a mark on.
func (c *checker) under(mark int, token string) {
	for i := mark; i < len(c.found); i++ {
		c.found[i].fault = c.found[i].fault.Under(token)
	}
}

// check looks at the object after the last mutation, and blames each finding on
// the last mutation that changed its place.
func (p *Pass) check(s *subject) {
	var c checker
	before := s.steps[0].Before
	root, _ := rootSite(s.ref)
	p.checkLosses(s)
	c.identity(s)
	c.sops(before, s.value, root.typ)
	c.fields(before, s.value, root.typ)
	blame := blame{steps: s.steps}
	for _, f := range c.found {
		step := blame.at(f.fault.Path, f.isNew)
		if !step.Mutation.allows(f.fault.ID) {
			s.say(step.Mutation.Label, f.fault, report.Public)
		}
	}
}

func (c *checker) identity(s *subject) {
	was, lost := s.source.Ref, func(path ...string) {
		c.found = append(c.found, finding{fault: report.Faultf("the object has lost this part of its identity").Under(path...)})
	}
	switch {
	case s.ref.APIVersion == "":
		lost("apiVersion")
	case s.ref.Kind == "":
		lost("kind")
	case s.ref.Name == "" && was.Name != "":
		lost("metadata", "name")
	}
}

func (c *checker) value(old, v any, t *kube.Type) {
	if !t.Accepts(v) && !tree.IsVariable(v) {
		var hint report.Words
		if t.Is(kube.String) && tree.IsScalar(v) {
			hint = "; put it in quotes"
		}
		c.add(report.Invalid, "must be %v, not %v (%v)%v", report.Words(t.Kind.String()), report.Words(schema.Describe(v)), report.Value{V: v}, hint)
		return
	}
	switch v := v.(type) {
	case tree.Map:
		c.fields(tree.At[tree.Map](old), v, t)
	case []any:
		c.elements(tree.At[[]any](old), v, t)
	}
}

// changedKeys returns, in order, the keys of m whose values are not those of old.
func changedKeys(old, m tree.Map) []string {
	keys := make([]string, 0, 4)
	for key, v := range m {
		if was, present := old[key]; !present || !tree.Same(was, v) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func (c *checker) fields(old, m tree.Map, t *kube.Type) {
	for _, key := range changedKeys(old, m) {
		mark, child := len(c.found), t.Field(key)
		_, existed := old[key]
		switch {
		case !existed && merge.IsDirective(key):
			c.add("", "this directive was left in the object: only a strategicMergePatch, or merge: strategic, acts on it")
		case !existed && child == nil && t.Is(kube.Struct):
			c.addNew(report.UnknownField, "%v has no such field%v", report.Words(t.Name), schema.Suggest(key, t.FieldNames()))
		case child == nil && key == "metadata" && kube.IsPodSpec(m["spec"]):
			c.value(old[key], m[key], t.Child("", m).Field(key)) // a pod template in a custom resource
		default:
			c.value(old[key], m[key], child)
		}
		if t.Named("ObjectMeta") && (key == "labels" || key == "annotations") {
			c.metadataEntries(tree.At[tree.Map](old, key), tree.At[tree.Map](m, key), key)
		}
		c.under(mark, key)
	}
}

func (c *checker) metadataEntries(old, m tree.Map, field string) {
	for _, key := range changedKeys(old, m) {
		mark, spelling := len(c.found), key
		if field == "annotations" {
			spelling = strings.ToLower(key)
		}
		_, existed := old[key]
		text, _ := m[key].(string)
		switch {
		case !existed && !merge.IsDirective(key) && !isLabelKey(spelling) && !tree.HoldsVariable(key):
			c.addNew(report.Invalid, "the key is not valid: it is an optional DNS name and /, then at most 63 letters, digits, -, _ and ., starting and ending with a letter or digit")
		case field == "annotations" && krm.IsHostAnnotation(key):
			c.add("", "this annotation belongs to kustomize, kpt or Helm, and a mutation cannot set it")
		case field == "labels" && !isLabelValue(text) && !tree.HoldsVariable(text):
			c.add(report.Invalid, "Kubernetes will refuse %v as a label value, which is at most 63 letters, digits, -, _ and ., starting and ending with a letter or digit",
				report.Value{V: text})
		}
		c.under(mark, key)
	}
}

func isLabelKey(key string) bool { return len(content.IsLabelKey(key)) == 0 }

func isLabelValue(text string) bool { return len(content.IsLabelValue(text)) == 0 }

func (c *checker) elements(old, list []any, t *kube.Type) {
	fields := tree.Identify(t, old, list)
	from := tree.Align(old, list, fields)
	if fields == nil {
		from = from.Pair(len(old))
	}
	for j, i := range from {
		var was any
		if i >= 0 {
			was = old[i]
		}
		if tree.Same(was, list[j]) {
			continue
		}
		mark := len(c.found)
		c.value(was, list[j], t.Element())
		if t.Element().Named("Container") || t.Element().Named("EphemeralContainer") {
			c.container(was, list[j], old)
			if fields == nil || fields[0] != "name" {
				c.uniqueName(was, list[j], list)
			}
		}
		if len(c.found) > mark {
			c.under(mark, tree.Address(list, j, fields))
		}
	}
}

func (c *checker) uniqueName(old, v any, list []any) {
	name := tree.At[string](v, "name")
	if name != tree.At[string](old, "name") && slices.ContainsFunc(list, func(e any) bool { return !tree.Same(e, v) && tree.At[string](e, "name") == name }) {
		c.addNew(report.Invalid, "another container is named %q", name)
	}
}

// container catches what a misspelt container name leads to: a new container
// that has only the fields of the patch.
func (c *checker) container(old, v any, others []any) {
	hasImage := func(v any) bool { return tree.Get(v, "image") != nil && tree.Get(v, "image") != "" }
	if hasImage(v) || old != nil && !hasImage(old) {
		return
	}
	if old != nil {
		c.add(report.Invalid, "the container has lost its image")
		c.under(len(c.found)-1, "image")
		return
	}
	names := make([]string, min(len(others), 1000))
	for i := range names {
		names[i] = tree.At[string](others[i], "name")
	}
	c.addNew(report.Invalid, "this container is new and has no image; the list had [%v]%v", report.List(names), schema.Suggest(tree.At[string](v, "name"), names))
}
