package compare

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/outdir"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// secretValues are the texts to withhold wherever they stand. They serve a folder
// with no record, where nothing else says what was copied from a Secret.
type secretValues []string

// unrecordedSecrets returns the values of the stored and the rendered Secrets, or none if the files have a record.
func unrecordedSecrets(files []outdir.Stored, rendered []pipeline.Rendered) (values secretValues) {
	if len(files) == 0 || !files[0].Unrecorded {
		return nil
	}
	mayHoldOne := slices.DeleteFunc(slices.Clone(files), func(file outdir.Stored) bool { return !strings.Contains(file.Text, "Secret") })
	stored, _ := parse(mayHoldOne) // the comparison reports a file that cannot be read
	for identity, objects := range stored {
		if identity.Kind == "Secret" {
			values = append(values, krm.SecretValues(objects[0].Value)...)
		}
	}
	for _, r := range rendered {
		if r.Ref.Kind == "Secret" {
			values = append(values, krm.SecretValues(r.Value)...)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// anyIn reports whether a value holds one of them, in a string or a key.
func (values secretValues) anyIn(v any) bool {
	if len(values) == 0 {
		return false
	}
	switch v := v.(type) {
	case nil:
		return false
	case []any:
		return slices.ContainsFunc(v, values.anyIn)
	case tree.Map:
		return slices.ContainsFunc(tree.Keys(v), func(key string) bool { return values.anyIn(key) || values.anyIn(v[key]) })
	}
	text := tree.Text(v)
	return slices.ContainsFunc(values, func(value string) bool { return strings.Contains(text, value) })
}
