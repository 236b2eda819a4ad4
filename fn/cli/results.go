package cli

import (
	"io"
	"os"

	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// finish shows the results, and returns an exit code if they hold an error.
func (a *app) finish(results report.Results) error {
	results = append(results, a.save(results)...)
	results.Print(a.Stderr)
	return exitOf(results)
}

// save writes the file of --results, and returns an error result if it cannot.
func (a *app) save(results report.Results) report.Results {
	if a.results == "" {
		return nil
	}
	var err error
	if stream := a.streamTo(a.results); stream != nil {
		_, err = stream.WriteString(resultsDocument(results)) // replacing its file would lose the rest of the stream
	} else {
		err = writeFile(a.results, resultsDocument(results))
	}
	if err != nil {
		return report.Errorf("writing the results: %v", err)
	}
	return nil
}

// streamTo returns stdout or stderr if it goes to the named file, and else nil.
func (a *app) streamTo(name string) *os.File {
	file, err := os.Stat(name)
	if err != nil {
		return nil
	}
	for _, w := range []io.Writer{a.Stdout, a.Stderr} {
		if stream, isFile := w.(*os.File); isFile {
			if info, err := stream.Stat(); err == nil && os.SameFile(info, file) {
				return stream
			}
		}
	}
	return nil
}

// exitOf returns the exit code of a gate if gates gave all the errors, and nil if there is none.
func exitOf(results report.Results) (code error) {
	for _, r := range results {
		switch state := r.Tags["state"]; {
		case r.Severity != report.Error:
		case state == string(gate.Closed):
			code = exitClosed
		case state != string(gate.Unknown):
			return exitFailed
		case code == nil:
			code = exitUnknown
		}
	}
	return code
}

func resultsDocument(results report.Results) string {
	return manifest.Encode(tree.Map{"results": results.Values()})
}
