package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/outdir"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// checkOutputFolder refuses a folder that is probably a mistake, or whose files the next run would read as input.
func checkOutputFolder(dir string, inputs []string) error {
	if dir == "" || dir == "-" {
		return usagef("-o needs a folder; to print the objects, leave it out")
	}
	if dir == "yaml" || dir == "json" {
		return usagef("-o names a folder here, not a format; for a folder of that name, write ./%s", dir)
	}
	for _, input := range inputs {
		_, isInside := pathIn(realPath(input), futurePath(dir))
		if isInside && isFolder(input) {
			return usagef("-o %s is within the input folder %s, so the next run would read its own output; name another folder", dir, input)
		}
	}
	return nil
}

// futurePath is realPath for a name that need not exist yet.
func futurePath(name string) string {
	name = filepath.Clean(name)
	if isFolder(name) || name == filepath.Dir(name) {
		return realPath(name)
	}
	return filepath.Join(futurePath(filepath.Dir(name)), filepath.Base(name))
}

// pathIn returns the path from a folder to a name, and whether the name is the folder or lies in it.
func pathIn(folder, name string) (path string, isInside bool) {
	path, err := filepath.Rel(folder, name)
	return path, err == nil && filepath.IsLocal(path)
}

// renderInto writes the objects of each chosen cluster into dir, or if any fails, nothing.
func (a *app) renderInto(ctx context.Context, job pipeline.Job, dir string) (err error) {
	writer, err := outdir.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, writer.Close()) }()
	protectFrom(writer, realPath(dir), &job)

	job.WithObjects = true
	digests := renderRefs{byCluster: map[string]string{}}
	results := a.eachCluster(ctx, job, true, func(cluster string, result *pipeline.Result) error {
		if job.WithDigest {
			digests.add(cluster, result.Digest())
		}
		return writer.Stage(ctx, cluster, filesOf(result.Objects))
	})
	if !results.Failed() {
		results = append(results, digests.say(a)...)
	}
	if err := a.finish(results); err != nil {
		return err
	}
	return writer.Commit(ctx, a.isWholeFleet())
}

// protectFrom tells the writer of each file in dir that the job has read, or reads later as a source.
func protectFrom(writer *outdir.Writer, dir string, job *pipeline.Job) {
	protect := func(name string) {
		path, isInside := pathIn(dir, realPath(name))
		if isInside {
			writer.Protect(path)
		}
	}
	for _, file := range slices.Concat(job.Support, job.Input, job.Values) {
		protect(file.Name)
	}
	check := job.CheckFile
	job.CheckFile = func(name string) error {
		protect(name)
		if check == nil {
			return nil
		}
		return check(name)
	}
}

func filesOf(objects []pipeline.Rendered) []outdir.Object {
	files := make([]outdir.Object, len(objects))
	for i, object := range objects {
		file := outdir.Object{Ref: object.Shown, Text: object.Text, Privacy: object.Privacy}
		if file.Ref.Name == "" && file.Privacy == report.Public {
			file.Ref.Name = tree.At[string](object.Value, "metadata", "generateName")
		}
		files[i] = file
	}
	return files
}
