// Package cli is the release-fn command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/release-fn/release-fn/fn/internal/gate"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/view"
)

// The exit codes.
const (
	exitFailed  exit = 1
	exitUsage   exit = 2
	exitClosed  exit = 3
	exitUnknown exit = 4
)

// exit ends a command whose messages have been written.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Process is what a run may use of its surroundings.
type Process struct {
	Args           []string
	Environ        []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// app is one run of the command line.
type app struct {
	Process
	options  pipeline.Options
	settings []string
	releases []string
	results  string
	network  network
	started  bool // the command line was understood
}

// Run runs the command line and returns the exit code.
func Run(ctx context.Context, process Process) int {
	stdout := &checkedWriter{Writer: process.Stdout}
	a := &app{Process: process}
	root := a.functionCommand()
	root.AddCommand(
		a.renderCommand(), a.diffCommand(), a.validateCommand(), a.gatesCommand(), a.deployCommand(),
		a.deriveCommand(), a.mutationsCommand(), a.schemaCommand(), a.versionCommand(),
	)
	root.SetArgs(append([]string{}, process.Args...))
	root.SetOut(stdout)
	root.SetErr(process.Stderr)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := a.readEnvironment(cmd.Flags())
		a.started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil && stdout.err != nil {
		err, a.started = stdout.err, true
	}
	if code, ok := errors.AsType[exit](err); ok || err == nil {
		return int(code)
	}
	if _, isUsage := errors.AsType[usageError](err); isUsage || !a.started {
		_, _ = fmt.Fprintf(a.Stderr, "error: %s\nSee '%s --help'.\n", report.HideCredentials(err.Error()), cmd.CommandPath())
		return int(exitUsage)
	}
	_ = a.finish(report.Of(err)) // it can only say that the run failed
	return int(exitFailed)
}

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
	if err := writeFile(a.results, resultsDocument(results)); err != nil {
		return report.Errorf("writing the results: %v", err)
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

// checkedWriter remembers a failed write, which cobra's help would drop.
type checkedWriter struct {
	io.Writer
	err error
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if err != nil {
		w.err = fmt.Errorf("writing the output: %w", err)
	}
	return n, w.err
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (a *app) palette() view.Palette {
	return view.Palette(isTerminal(a.Stdout) && a.getenv("NO_COLOR") == "" && a.getenv("TERM") != "dumb")
}
