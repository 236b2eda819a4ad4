package mutation

import (
	"slices"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// publicFields are the parts of an object that are no secret even in a Secret.
var publicFields = [][]string{
	{"object", "apiVersion"}, {"object", "kind"}, {"object", "type"},
	{"object", "metadata", "name"}, {"object", "metadata", "namespace"}, {"object", "metadata", "labels"},
}

// readsValues reports whether a template or expression reads what may be a Secret's value.
func readsValues(reads expr.Reads) bool {
	for _, field := range publicFields {
		reads = reads.Except(field...)
	}
	return reads.Touches("object") || reads.Touches("item")
}

// holdsSecret reports whether an object is a Secret, or has one within it.
func holdsSecret(object tree.Map) bool {
	if object["kind"] == "CustomResourceDefinition" {
		object = tree.Without(object, "spec") // a schema is large, and holds no object
	}
	_, withheld := krm.Withhold(object)
	return withheld || object["kind"] == "Secret"
}

// taints reports whether the step may have put a Secret's value anywhere in its object.
func (s Step) taints() bool { return s.FromSecret || s.MayCopy && holdsSecret(s.Before) }

func tainted(steps []Step) bool { return slices.ContainsFunc(steps, Step.taints) }
