package merge

import (
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Layers merges maps by RFC 7386, the last winning. It changes none of them. They
// are values and not objects, so no key of theirs is a directive.
func Layers(layers ...tree.Map) tree.Map {
	merged := tree.Map{}
	for _, layer := range layers {
		for key, v := range layer {
			switch v := v.(type) {
			case nil:
				delete(merged, key)
			case tree.Map:
				merged[key] = Layers(tree.At[tree.Map](merged, key), v)
			default:
				merged[key] = v
			}
		}
	}
	return merged
}
