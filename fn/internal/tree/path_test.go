package tree_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// FuzzPath checks that a path prints as text that gives it back, and that the
// address of an element leads to that element.
func FuzzPath(f *testing.F) {
	f.Add("/spec/containers/[name=app]/env/-", "app")
	f.Add("/a~1b/~0/[=--x=a/b]/[port=53,protocol=UDP]//*", "a,b=c]/")
	f.Fuzz(func(t *testing.T, text, name string) {
		roundTrip := func(path tree.Path) {
			back, err := tree.ParsePath(path.String())
			require.NoError(t, err)
			require.Equal(t, path, back, path.String())
		}
		if path, err := tree.ParsePath(text); err == nil {
			roundTrip(path)
		}
		if strings.HasPrefix(strings.TrimPrefix(name, "*"), "[") && strings.Contains(name, "=") {
			return // such a key reads as the start of a selector, which runs on to the next ]
		}
		list := []any{tree.Map{"name": name + "x"}, tree.Map{"name": name, text: "found"}}
		path := tree.Path{name, tree.Address(list, 1, tree.Identify(nil, list)), text}
		roundTrip(path)
		found, _ := path.Lookup(tree.Map{name: list})
		require.Equal(t, "found", found)
	})
}
