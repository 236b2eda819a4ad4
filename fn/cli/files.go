package cli

import (
	"context"
	"io"
	"os"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// read returns the text of a file, or of the standard input for "-".
func (a *app) read(ctx context.Context, name string) (manifest.File, error) {
	return report.UntilDone(ctx, func() (manifest.File, error) {
		if name == "-" {
			return readStream(manifest.Stdin, a.Stdin)
		}
		opened, err := os.Open(name)
		if err != nil {
			return manifest.File{}, err
		}
		defer opened.Close()
		return readStream(name, opened)
	})
}

func readStream(name string, stream io.Reader) (manifest.File, error) {
	if file, ok := stream.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			prepareHeap(info.Size())
		}
	}
	return manifest.Read(name, stream)
}

// readAll reads files, and the manifests in folders. It reads no file twice, and
// none that is among those to skip.
func (a *app) readAll(ctx context.Context, paths []string, skip []manifest.File) ([]manifest.File, error) {
	var files []manifest.File
	seen, size := map[string]bool{}, 0
	for _, file := range skip {
		seen[realPath(file.Name)] = true
	}
	for _, path := range paths {
		names, err := expand(path)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			resolved := realPath(name)
			if seen[resolved] {
				continue
			}
			seen[resolved] = true
			file, err := a.read(ctx, name)
			if err != nil {
				return nil, err
			}
			size += len(file.Text)
			if size > report.MaxInput {
				return nil, report.ErrInput
			}
			files = append(files, file)
		}
	}
	prepareHeap(int64(size))
	return files, nil
}

// job reads the -r files and the paths.
func (a *app) job(ctx context.Context, paths []string) (job pipeline.Job, err error) {
	if slices.Contains(paths, "-") && slices.Contains(a.releases, "-") {
		return job, usagef("the standard input cannot hold both the -r file and the manifests")
	}
	job.Options, err = a.connected(ctx)
	if err != nil {
		return job, err
	}
	job.Support, err = a.readAll(ctx, a.releases, nil)
	if err == nil {
		job.Input, err = a.readAll(ctx, paths, job.Support)
	}
	return job, err
}

// manifestJob is job for a command that needs manifests, from stdin if from nowhere else.
func (a *app) manifestJob(ctx context.Context, paths []string) (pipeline.Job, error) {
	if len(paths) == 0 && isTerminal(a.Stdin) {
		return pipeline.Job{}, usagef("name the files or folders of manifests, or pipe them in")
	}
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	return a.job(ctx, paths)
}

// readValues reads the files of --values. One that is given twice counts twice, since the last wins.
func (a *app) readValues(ctx context.Context) error {
	for _, name := range a.valueFiles {
		file, err := a.read(ctx, name)
		if err != nil {
			return err
		}
		a.options.Values = append(a.options.Values, file)
	}
	return nil
}
