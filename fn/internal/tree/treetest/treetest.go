// Package treetest reads and generates values for tests.
package treetest

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Read returns what YAML text means to Kubernetes, as a value of package tree.
func Read(text string) (any, error) {
	data := []byte(text)
	if !json.Valid(data) {
		var err error
		data, err = yaml.YAMLToJSON(data)
		if err != nil {
			return nil, err
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var v any
	err := decoder.Decode(&v)
	return numbers(v), err
}

// Value is Read for text that must be valid.
func Value(t testing.TB, text string) any {
	t.Helper()
	v, err := Read(text)
	require.NoError(t, err, text)
	return v
}

// Map is Value for a map.
func Map(t testing.TB, text string) tree.Map {
	t.Helper()
	return Value(t, text).(tree.Map)
}

func numbers(v any) any {
	switch v := v.(type) {
	case tree.Map:
		for key, e := range v {
			v[key] = numbers(e)
		}
	case []any:
		for i, e := range v {
			v[i] = numbers(e)
		}
	case json.Number:
		if i, err := v.Int64(); err == nil {
			return i
		}
		if u, err := strconv.ParseUint(v.String(), 10, 64); err == nil {
			return u
		}
		f, _ := v.Float64()
		return tree.Number(f)
	}
	return v
}

// awkward are strings that YAML or a path could misread.
var awkward = []string{
	"app", "web", "name", "", " ", "yes", "n", "null", "~", "12:30", "0755", "1e3", "1.10", "2031-04-05", "=", "<<",
	"a: b", "a #b", "# c", "- d", "-", "--flag=x", "*", "&a", "!t", "[name=a]", "{a}", "a,b", "a/b", "a~b", "'", `"`, `\`,
	"trailing ", "colon:", "---", "... x", "? q", "tab\there", "é🙂", "\u2028", "\x7f", "http://h:1/p?q",
	"one\ntwo\n", "one\ntwo", "one\n\n", "\nlead", "  deep\nshallow\n", "a\n# b\n", "a \n \nb", "cr\r\nlf\r\n", "\n",
}

// Random makes values and edits from a seed.
type Random struct{ *rand.Rand }

// New returns a generator that always gives the same for one seed.
func New(seed uint64) Random { return Random{rand.New(rand.NewPCG(seed, 1))} }

// Pick returns one of the choices.
func Pick[T any](r Random, choices ...T) T { return choices[r.IntN(len(choices))] }

// Value returns a value nested at most depth deep.
func (r Random) Value(depth int) any {
	n := r.IntN(10)
	switch {
	case n < 2 && depth > 0:
		return r.Map(depth)
	case n < 4 && depth > 0:
		list := make([]any, r.IntN(4))
		for i := range list {
			list[i] = r.Value(depth - 1)
		}
		return list
	case n < 6:
		return Pick[any](r, nil, true, false, int64(0), int64(-7), int64(1)<<60+1, 1.5, 1e-9)
	}
	return Pick(r, awkward...)
}

// Map returns a map nested at most depth deep.
func (r Random) Map(depth int) tree.Map {
	m := tree.Map{}
	for range r.IntN(4) {
		m[Pick(r, awkward...)] = r.Value(depth - 1)
	}
	return m
}

// Edit returns a copy of a map or list with one entry changed, added, removed
// or moved, at any depth.
func (r Random) Edit(v any) any {
	action := r.IntN(10)
	switch v := v.(type) {
	case tree.Map:
		if len(v) == 0 || action == 0 {
			return tree.With(v, r.Value(2), Pick(r, awkward...))
		}
		m, key := maps.Clone(v), Pick(r, tree.Keys(v)...)
		m[key] = r.editOrReplace(v[key])
		if action == 1 {
			delete(m, key)
		}
		return m
	case []any:
		list := slices.Clone(v)
		if len(v) == 0 || action < 2 {
			return slices.Insert(list, r.IntN(len(v)+1), r.Value(2))
		}
		i, j := r.IntN(len(v)), r.IntN(len(v))
		switch action {
		case 2, 3:
			return slices.Delete(list, i, i+1)
		case 4:
			list[i], list[j] = v[j], v[i]
		default:
			list[i] = r.editOrReplace(v[i])
		}
		return list
	}
	return r.Value(2)
}

func (r Random) editOrReplace(v any) any {
	if r.IntN(10) == 0 {
		return r.Value(2)
	}
	return r.Edit(v)
}
