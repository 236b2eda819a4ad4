package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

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
	if a.results == "" || a.resultsRefused.Load() {
		return nil
	}
	var err error
	stream := a.streamTo(a.results)
	switch {
	case stream != nil:
		_, err = io.WriteString(stream, resultsDocument(results)) // replacing its file would lose the rest of the stream
	case holdsSomethingElse(a.results, errors.Is(exitOf(results), exitFailed)):
		err = fmt.Errorf("%s holds something else, such as a manifest or a source; name another file", a.results)
	default:
		err = writeFile(a.results, resultsDocument(results))
	}
	if err != nil {
		return report.Errorf("writing the results: %v", err)
	}
	return nil
}

// holdsSomethingElse reports whether a regular file holds a manifest. After a failure, anything
// with structure counts but results, since it may be a source that the run did not get to read.
func holdsSomethingElse(name string, failed bool) bool {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > report.MaxObject {
		return false
	}
	data, _ := os.ReadFile(name) // what cannot be read is no source
	if bytes.HasPrefix(data, []byte("results:")) {
		return false
	}
	hasStructure := bytes.ContainsAny(data, ":[")
	return bytes.Contains(data, []byte("apiVersion")) || failed && hasStructure
}

// streamTo returns stdout or stderr if it goes to the named file, and else nil.
func (a *app) streamTo(name string) io.Writer {
	for _, stream := range []io.Writer{a.Stdout, a.Stderr} {
		if isSameFile(stream, name) {
			return stream
		}
	}
	return nil
}

// protectInputs refuses a --results that names an input. File sources are not
// known yet, so each is checked when it is read.
func (a *app) protectInputs(paths []string) error {
	results, err := os.Stat(a.results)
	if err != nil || !results.Mode().IsRegular() {
		return nil //nolint:nilerr // there is no file to lose
	}
	target := a.results
	refuse := func(input string) error {
		a.resultsRefused.Store(true)
		return usagef("--results %s would overwrite an input, %s; name another file", target, input)
	}
	a.options.CheckFile = func(name string) error {
		input, err := os.Stat(name)
		if err == nil && os.SameFile(input, results) {
			return refuse(name)
		}
		return nil
	}
	if isSameFile(a.Stdin, target) {
		return refuse(manifest.Stdin)
	}
	for _, path := range slices.Concat(paths, a.releases, a.valueFiles, []string{a.network.caFile}) {
		names, _ := expand(path) // reading it will give the error
		for _, name := range names {
			if err := a.options.CheckFile(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// exitOf returns the exit code of a gate if gates gave all the errors, and nil if there is none.
func exitOf(results report.Results) (code error) {
	for _, r := range results {
		switch {
		case r.Severity != report.Error:
		case r.Gate == report.GateClosed:
			code = exitClosed
		case r.Gate != report.GateUnknown:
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
