// Package source reads the texts that a Release or a gate keeps outside itself.
//
// A source is a key of a ConfigMap or Secret, a file, or a file in a Git
// repository. Its owner is the object that names it. Each owner has a scope,
// which says among which objects and in which folder its sources are found.
package source

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/git"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Content is the text of a source.
type Content struct {
	manifest.File
	// Privacy is raised for the text of a Secret.
	Privacy report.Privacy
}

var templateNames = []string{"cluster", "values", "self"}

// Check returns what is wrong with a source, without reading it.
func (s Scope) Check(from schema.Source) error {
	switch {
	case from.Name == "" && from.Kind != "File":
		return fmt.Errorf("a %s source needs a name", from.Kind)
	case from.Namespace != "" && from.Namespace != s.Namespace:
		return fmt.Errorf("the namespace %q is not the Release's (%q); leave it out", from.Namespace, s.Namespace)
	case from.Ref != schema.GitRef{} && from.Kind != "GitRepository":
		return fmt.Errorf("ref is for a GitRepository, not a %s", from.Kind)
	}
	for _, text := range []string{from.Name, from.Path} {
		if _, fault := expr.ParseTemplate(text, templateNames); fault != nil {
			return fault
		}
	}
	return git.CheckRef(from.Ref)
}

// Read returns the text of a source that Check has passed.
func (s Scope) Read(ctx context.Context, from schema.Source) (content Content, err error) {
	from, err = s.resolve(from)
	if err != nil {
		return content, err
	}
	switch from.Kind {
	case "File":
		if err := s.checkFile(from); err != nil {
			return content, err
		}
		content.File, err = readFile(s.Dir, from.Path)
		return content, err
	case "GitRepository":
		content.File, err = s.readGit(ctx, from)
		return content, err
	case "Secret":
		content.Privacy = report.SecretSource
	}
	text, err := s.lookUp(from.Kind, s.Namespace, from.Name, from.Path)
	if err == nil {
		content.File, err = manifest.Read(from.Kind+"/"+from.Name+"/"+from.Path, strings.NewReader(text))
	}
	return content, err
}

// Skip stands in for Read where a source is not needed in this run. Its file is still an input, which no output may replace.
func (s Scope) Skip(from schema.Source) error {
	from, err := s.resolve(from)
	if err == nil && from.Kind == "File" {
		return s.checkFile(from)
	}
	return nil
}

func (s Scope) checkFile(from schema.Source) error {
	if s.CheckFile == nil {
		return nil
	}
	return s.CheckFile(filepath.Join(s.Dir, from.Path))
}

// resolve runs the templates of a source, and finds a file in the owner's repository if it has one.
func (s Scope) resolve(from schema.Source) (_ schema.Source, err error) {
	for _, text := range []*string{&from.Name, &from.Path} {
		*text, err = s.expand(*text)
		if err != nil {
			return from, err
		}
	}
	if from.Kind == "File" && s.repository != nil {
		beside := *s.repository
		beside.Path = path.Join(path.Dir(beside.Path), from.Path)
		return beside, nil
	}
	return from, nil
}

func (s Scope) expand(text string) (string, error) {
	if !expr.IsTemplate(text) {
		return text, nil
	}
	t, fault := expr.ParseTemplate(text, templateNames)
	if fault != nil {
		return "", fault
	}
	s.NoteReads(t.Reads)
	out, fault := t.Execute(s.Variables)
	switch {
	case fault != nil && fault.ID == report.MissingKey:
		return "", fmt.Errorf("a value that %q uses %w: %w", text, krm.ErrNotFound, fault.WithID(""))
	case fault != nil:
		return "", fault
	}
	return out.String(), nil
}

func (s Scope) lookUp(kind, namespace, name, key string) (string, error) {
	o, err := s.Catalog.Find(kind, namespace, name)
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
