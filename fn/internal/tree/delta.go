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
		entry := entryDelta{key: key, removed: !present}
		old, now := At[Map](before, key), At[Map](v)
		if old != nil && now != nil {
			entry.within = DeltaOf(old, now)
		}
		if entry.within == nil {
			entry.value = v
		}
		d = append(d, entry)
	}
	return d
}

// Apply returns the version that follows a map.
func (d Delta) Apply(before Map) Map {
	after := Clone(before)
	for _, entry := range d {
		switch {
		case entry.removed:
			delete(after, entry.key)
		case entry.within != nil:
			after[entry.key] = entry.within.Apply(At[Map](before, entry.key))
		default:
			after[entry.key] = entry.value
		}
	}
	return after
}
