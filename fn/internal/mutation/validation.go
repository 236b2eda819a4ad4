package mutation

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/source"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/web"
	"github.com/release-fn/release-fn/schema"
)

// validation gathers the faults of one part of the Release.
type validation struct {
	*Program
	place
	options Options
	// skipsSources is set for a mutation that is switched off, whose sources need not be there.
	skipsSources bool
	results      report.Results
}

func (a *validation) failf(path tree.Path, format string, args ...any) {
	a.results = append(a.results, a.errorf(path, format, args...))
}

func (a *validation) warnf(path tree.Path, format string, args ...any) {
	a.failf(path, format, args...)
	a.results[len(a.results)-1].Severity = report.Warning
}

// text is an inline document, or the content of a source.
type text struct {
	source.Content
	path tree.Path // in the Release
}

func inlineText(written string, path ...string) text {
	return text{source.Content{Text: written}, path}
}

// writtenPrivacy is that of the values that the part itself holds. Those of a mutation of Secrets are secret.
func (a *validation) writtenPrivacy() report.Privacy {
	if tree.Get(a.given(), "target", "kind") == "Secret" {
		return report.SecretObject
	}
	return report.Public
}

// fail reports a fault in a text, as far as its privacy allows.
func (a *validation) fail(t text, err error) {
	privacy := max(t.Privacy, a.writtenPrivacy())
	message := report.AsFault(err).Text(privacy)
	if e, ok := err.(*manifest.Error); ok { //nolint:errorlint // a fault that holds one has more to say
		message = fmt.Sprintf("line %d: %s", e.Line, e.Fault.Text(max(privacy, e.Privacy)))
	}
	if t.Name != "" {
		message = t.Name + ": " + message
	}
	a.failf(t.path, "%s", message)
}

// read returns a source's text, and whether there is one to compile.
func (a *validation) read(ctx context.Context, s schema.Source, path ...string) (text, bool) {
	if !slices.Contains([]string{"ConfigMap", "Secret", "File", "GitRepository"}, s.Kind) || s.Path == "" && a.given(path...)["path"] != "" {
		return text{}, false // decoding has said so
	}
	var content source.Content
	err := a.sources.Check(s)
	if err == nil && a.skipsSources {
		err = a.sources.Skip(s)
	} else if err == nil {
		content, err = a.sources.Read(ctx, s)
	}
	if err != nil && (!a.options.Partial || !errors.Is(err, krm.ErrNotFound) && !errors.Is(err, web.ErrNotAllowed)) {
		a.failf(path, "%v", err)
	}
	return text{content, path}, err == nil && !a.skipsSources
}

// given returns a map of the Release as it was written.
func (a *validation) given(path ...string) tree.Map {
	v, _ := a.path.Child(path...).Lookup(a.owner.Value)
	return tree.At[tree.Map](v)
}
