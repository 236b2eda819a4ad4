//go:build unix

package main

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/cli"
)

// BenchmarkTypicalWork is the work whose profile, default.pgo, guides the compiler.
func BenchmarkTypicalWork(b *testing.B) {
	schema := repeat(300, "    field%d:\n      description: |-\n        What this field is for, in a sentence or two.\n        And what it does.\n      type: string\n", "")
	large := repeat(40, "apiVersion: example.com/v1\nkind: Schema\nmetadata: {name: s%d}\nspec:\n  properties:\n"+schema, "---\n")
	runs := []struct {
		input string
		args  []string
	}{
		{resourceList(fleet(20000)+"---\n"+large, release(five)), nil},
		{fleet(20000) + "---\n" + release(two), []string{"render"}},
	}
	cli.PaceCollector()
	for b.Loop() {
		for _, run := range runs {
			require.Zero(b, cli.Run(b.Context(), cli.Process{Args: run.args, Stdin: strings.NewReader(run.input), Stdout: io.Discard, Stderr: io.Discard}))
		}
	}
}
