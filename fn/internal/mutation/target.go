package mutation

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/pattern"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// target is a compiled schema.Target.
type target struct {
	group, version, kind, name, namespace pattern.Pattern

	labels, annotations labels.Selector
	when                *expr.Expression
	exclude             []*target
	// used is set once the target, as an exclusion, has matched an object.
	used atomic.Bool
}

func (c *compiler) compileTarget(given *schema.Target, path tree.Path) *target {
	c.refuseBlanks(path)
	if given == nil {
		return &target{}
	}
	t := &target{
		group:       c.compilePattern(given.Group, path, "group"),
		version:     c.compilePattern(given.Version, path, "version"),
		kind:        c.compilePattern(given.Kind, path, "kind"),
		name:        c.compilePattern(given.Name, path, "name"),
		namespace:   c.compilePattern(given.Namespace, path, "namespace"),
		labels:      c.compileSelector(given.LabelSelector, path, "labelSelector"),
		annotations: c.compileSelector(given.AnnotationSelector, path, "annotationSelector"),
	}
	if given.When != "" {
		var fault *report.Fault
		t.when, fault = c.compileCEL(inlineText(given.When, path.Child("when")...))
		if fault != nil {
			c.failf(path.Child("when"), "%v", fault)
		} else if !t.when.MayBeCondition() {
			c.failf(path.Child("when"), "the condition must give true or false")
		}
	}
	for i := range given.Exclude {
		t.exclude = append(t.exclude, c.compileTarget(&given.Exclude[i], path.Child("exclude", strconv.Itoa(i))))
	}
	return t
}

// refuseBlanks refuses a target, or a field of one, with nothing after it. It would match everything.
func (c *compiler) refuseBlanks(path tree.Path) {
	const problem = "there is nothing after this key, so it would match every object; if that is meant, leave it out"
	text, found := c.owner.Spelling(c.path.Child(path...))
	if found && text == "" {
		c.failf(path, problem)
	}
	given := c.given(path...)
	for _, key := range tree.Keys(given) {
		if key == "when" && given[key] == "" {
			c.failf(path.Child(key), "this is empty, so it would match every object; a condition that starts with ! needs quotes")
		} else if given[key] == nil && key != "exclude" {
			c.failf(path.Child(key), problem)
		}
	}
}

// refuseTemplate reports whether a field of a target holds an action, which is an error.
func (c *compiler) refuseTemplate(text string, path tree.Path) bool {
	if expr.IsTemplate(text) {
		c.failf(path, "targets are not templates; to choose by a value, use when, as in when: object.metadata.name == cluster.name")
	}
	return expr.IsTemplate(text)
}

func (c *compiler) compilePattern(text string, path tree.Path, field string) pattern.Pattern {
	p, err := pattern.Compile(text)
	switch {
	case c.refuseTemplate(text, path.Child(field)):
	case err != nil && strings.Contains(text, "(?!"):
		c.failf(path.Child(field), "%v; to leave objects out, use exclude", err)
	case err != nil:
		c.failf(path.Child(field), "%v", err)
	}
	return p
}

func (c *compiler) compileSelector(text string, path tree.Path, field string) labels.Selector {
	if text == "" || c.refuseTemplate(text, path.Child(field)) {
		return nil
	}
	selector, err := labels.Parse(text)
	if err != nil {
		c.failf(path.Child(field), "%q is not a selector: %v", text, err)
	}
	return selector
}

// headerTarget chooses objects by whichever of its header a document gives.
func headerTarget(ref report.Ref) *target {
	t := &target{kind: pattern.Exactly(ref.Kind), name: pattern.Exactly(ref.Name), namespace: pattern.Exactly(ref.Namespace)}
	if group, version := ref.GroupVersion(); version != "" {
		t.group, t.version = pattern.Exactly(cmp.Or(group, "core")), pattern.Exactly(version)
	}
	return t
}

// matches judges all of the target but its conditions.
func (t *target) matches(s *subject) bool {
	return t.matchesRef(s.ref, s.earlierNames) &&
		(t.labels == nil || t.labels.Matches(labelSet(labelsOf(s.value)))) &&
		(t.annotations == nil || t.annotations.Matches(labelSet(tree.At[tree.Map](s.visible(), "metadata", "annotations")))) &&
		!slices.ContainsFunc(t.exclude, func(e *target) bool { return e.excludes(s) && !e.conditional() })
}

func (t *target) excludes(s *subject) bool {
	matches := t.matches(s)
	if matches {
		t.used.Store(true)
	}
	return matches
}

func (t *target) matchesRef(ref report.Ref, earlierNames []string) bool {
	group, version := ref.GroupVersion()
	return t.kind.Matches(ref.Kind) && t.namespace.Matches(ref.Namespace) && t.version.Matches(version) &&
		(t.name.Matches(ref.Name) || slices.ContainsFunc(earlierNames, t.name.Matches)) &&
		(t.group.Matches(group) || group == "" && t.group.Matches("core"))
}

func (t *target) conditional() bool {
	return t.when != nil || slices.ContainsFunc(t.exclude, (*target).conditional)
}

// holds judges the conditions of a target that matches.
func (t *target) holds(s *scope) (bool, *report.Fault) {
	for _, e := range t.exclude {
		if e.conditional() && e.matches(s.subject) {
			excluded, fault := e.holds(s)
			if excluded || fault != nil {
				return false, fault
			}
		}
	}
	if t.when == nil {
		return true, nil
	}
	v, fault := s.evaluate(t.when)
	if fault != nil {
		return false, report.Faultf("when: %v", fault)
	}
	if holds, ok := v.(bool); ok {
		return holds, nil
	}
	return false, report.Faultf("when: the condition gave %v, not true or false", report.Words(schema.Describe(v)))
}

func (t *target) String() string {
	var parts []string
	add := func(field, text string) {
		if text != "" {
			parts = append(parts, field+": "+text)
		}
	}
	add("group", t.group.Text)
	add("version", t.version.Text)
	add("kind", t.kind.Text)
	add("name", t.name.Text)
	add("namespace", t.namespace.Text)
	if t.labels != nil {
		add("labelSelector", t.labels.String())
	}
	if t.annotations != nil {
		add("annotationSelector", t.annotations.String())
	}
	if t.exclude != nil {
		add("exclude", fmt.Sprint(t.exclude))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// labelSet lets a selector read labels or annotations where they are.
type labelSet tree.Map

func (l labelSet) Lookup(key string) (string, bool) {
	v, found := l[key]
	if v == nil {
		return "", found
	}
	return tree.Text(v), true
}

func (l labelSet) Has(key string) bool {
	_, found := l[key]
	return found
}

func (l labelSet) Get(key string) string {
	text, _ := l.Lookup(key)
	return text
}
