// Package source reads the texts that a Release keeps outside itself.
package source

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/git"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/web"
	"github.com/release-fn/release-fn/schema"
)

// Reader reads the sources of one Release. It is safe for concurrent use.
type Reader struct {
	Catalog *krm.Catalog
	// Namespace is the Release's.
	Namespace string
	// Dir is the folder that File sources must stay in.
	Dir string
	// Context holds cluster and self, for the templates in a name or path.
	Context tree.Map
	// Web is nil unless the network may be used.
	Web *web.Client
	// CheckFile, if set, may refuse the file of a File source.
	CheckFile func(name string) error

	checkouts checkouts
	mu        sync.Mutex
	reads     expr.Reads
}

// NoteReads remembers what a template that runs on the Context reads of it.
func (r *Reader) NoteReads(reads expr.Reads) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reads = append(r.reads, reads...)
}

// Reads returns all that has been noted.
func (r *Reader) Reads() expr.Reads {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.reads)
}

// Content is the text of a source.
type Content struct {
	manifest.File
	// Privacy is raised for the text of a Secret.
	Privacy report.Privacy
}

var templateNames = []string{"cluster", "self"}

// Check returns what is wrong with a source, without reading it.
func (r *Reader) Check(s schema.Source) error {
	switch {
	case s.Name == "" && s.Kind != "File":
		return fmt.Errorf("a %s source needs a name", s.Kind)
	case s.Namespace != "" && s.Namespace != r.Namespace:
		return fmt.Errorf("the namespace %q is not the Release's (%q); leave it out", s.Namespace, r.Namespace)
	case s.Ref != schema.GitRef{} && s.Kind != "GitRepository":
		return fmt.Errorf("ref is for a GitRepository, not a %s", s.Kind)
	}
	for _, text := range []string{s.Name, s.Path} {
		if _, fault := expr.ParseTemplate(text, templateNames); fault != nil {
			return fault
		}
	}
	return git.CheckRef(s.Ref)
}

// Read returns the text of a source that Check has passed.
func (r *Reader) Read(ctx context.Context, s schema.Source) (content Content, err error) {
	for _, text := range []*string{&s.Name, &s.Path} {
		if *text, err = r.expand(*text); err != nil {
			return content, err
		}
	}
	switch s.Kind {
	case "File":
		if r.CheckFile != nil {
			if err := r.CheckFile(filepath.Join(r.Dir, s.Path)); err != nil {
				return content, err
			}
		}
		content.File, err = readFile(r.Dir, s.Path)
		return content, err
	case "GitRepository":
		content.File, err = r.readGit(ctx, s)
		return content, err
	case "Secret":
		content.Privacy = report.SecretSource
	}
	text, err := r.lookUp(s.Kind, r.Namespace, s.Name, s.Path)
	if err == nil {
		content.File, err = manifest.Read(s.Kind+"/"+s.Name+"/"+s.Path, strings.NewReader(text))
	}
	return content, err
}

func (r *Reader) expand(text string) (string, error) {
	if !expr.IsTemplate(text) {
		return text, nil
	}
	t, fault := expr.ParseTemplate(text, templateNames)
	if fault != nil {
		return "", fault
	}
	r.NoteReads(t.Reads)
	out, fault := t.Execute(r.Context)
	switch {
	case fault != nil && fault.ID == report.MissingKey:
		return "", fmt.Errorf("a value that %q uses %w: %w", text, krm.ErrNotFound, fault.WithID(""))
	case fault != nil:
		return "", fault
	}
	return out.String(), nil
}

func (r *Reader) lookUp(kind, namespace, name, key string) (string, error) {
	o, err := r.Catalog.Find(kind, namespace, name)
	if err != nil {
		return "", err
	}
	return entry(o, key)
}

var errNoKey = errors.New("has no key")

// entry returns the value under a key of a ConfigMap or Secret.
func entry(o krm.Object, key string) (string, error) {
	var keys []string
	for _, field := range []string{"stringData", "data", "binaryData"} {
		entries := tree.At[tree.Map](o.Value, field)
		v, found := entries[key]
		text, isString := v.(string)
		switch {
		case !found:
			keys = append(keys, tree.Keys(entries)...)
			continue
		case !isString:
			return "", fmt.Errorf("the key %q of %s is %s, not a string; write its text after |", key, o.Ref, schema.Describe(v))
		case field == "stringData", field == "data" && o.Ref.Kind == "ConfigMap":
			return text, nil
		}
		data, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return "", fmt.Errorf("the key %q in the %s of %s is not base64", key, field, o.Ref)
		}
		return string(data), nil
	}
	slices.Sort(keys)
	return "", fmt.Errorf("%s %w %q; its keys are [%s]%s", o.Ref, errNoKey, key, report.List(keys), schema.Suggest(key, keys))
}
