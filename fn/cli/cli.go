// Package cli is the release-fn command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/term"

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
	options    pipeline.Options
	settings   []string
	releases   []string
	valueFiles []string
	fleet      fleetFlags
	results    string
	network    network
	started    bool // the command line was understood
	// resultsRefused is set once the file of --results has proved to be an input.
	resultsRefused atomic.Bool
}

// Run runs the command line and returns the exit code.
func Run(ctx context.Context, process Process) int {
	stdout := &checkedWriter{Writer: process.Stdout}
	a := &app{Process: process}
	root := a.functionCommand()
	root.AddCommand(
		a.renderCommand(), a.diffCommand(), a.validateCommand(), a.gatesCommand(), a.deployCommand(),
		a.evalCommand(), a.deriveCommand(), a.mutationsCommand(), a.schemaCommand(), a.versionCommand(),
	)
	root.SetArgs(append([]string{}, process.Args...))
	root.SetOut(stdout)
	root.SetErr(process.Stderr)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRunE = func(cmd *cobra.Command, paths []string) error {
		err := a.readEnvironment(cmd.Flags())
		if err == nil {
			err = a.protectInputs(paths)
		}
		a.started = err == nil
		if err == nil {
			err = a.readValues(cmd.Context())
		}
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil && stdout.err != nil {
		err, a.started = stdout.err, true
	}
	code, ok := errors.AsType[exit](err)
	if ok || err == nil {
		return int(code)
	}
	_, isUsage := errors.AsType[usageError](err)
	if isUsage || !a.started {
		_, _ = fmt.Fprintf(a.Stderr, "error: %s\nSee '%s --help'.\n", report.HideCredentials(err.Error()), cmd.CommandPath())
		return int(exitUsage)
	}
	_ = a.finish(report.Of(err)) // it can only say that the run failed
	return int(exitFailed)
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

func (a *app) sayf(format string, args ...any) {
	_, _ = fmt.Fprintln(a.Stderr, report.Line(fmt.Sprintf(format, args...))) // there is nowhere left to report to
}
