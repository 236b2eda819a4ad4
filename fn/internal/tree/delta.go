package tree

import "slices"

// Delta is what turns one version of a map into the next. It takes far less
// memory than a version of a large map does.
type Delta []entryDelta

// entryDelta removes a key, changes the map under it, or else sets it to value.
type entryDelta struct {
	key     string
	removed bool
	within  Delta
	value   any
}

// DeltaOf returns the delta from one map to another.
func DeltaOf(before, after Map) (d Delta) {
	for _, key := range slices.Concat(differingKeys(before, after)) {
		v, present := after[key]
		old, now := At[Map](before, key), At[Map](v)
		if old == nil || now == nil {
			d = append(d, entryDelta{key: key, removed: !present, value: v})
			continue
		}
		within := DeltaOf(old, now)
		if within != nil {
			d = append(d, entryDelta{key: key, within: within})
		}
	}
	return d
}
