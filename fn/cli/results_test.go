package cli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/cli"
)

// This is what --results /dev/stdout comes to when stdout is a file.
func TestResultsDoNotReplaceTheFileOfAnOutputStream(t *testing.T) {
	release := write(t, header+"mutations: [{type: syncWave, waveStrategy: {wave: 1}}]\n")
	for results := range 2 {
		var streams [2]*os.File
		for i := range streams {
			file, err := os.OpenFile(write(t, "# earlier\n"), os.O_WRONLY|os.O_APPEND, 0)
			require.NoError(t, err)
			t.Cleanup(func() { assert.NoError(t, file.Close()) })
			streams[i] = file
		}
		args := []string{"render", "-r", release, "--results", streams[results].Name()}
		require.Zero(t, cli.Run(t.Context(), cli.Process{Args: args, Stdin: strings.NewReader(account), Stdout: streams[0], Stderr: streams[1]}))
		assert.Contains(t, read(t, streams[0].Name()), "name: web")
		assert.Contains(t, read(t, streams[results].Name()), "# earlier\n")
		assert.Contains(t, read(t, streams[results].Name()), "results: []")
	}
}
