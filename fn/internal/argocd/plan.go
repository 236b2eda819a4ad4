package argocd

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/git"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Pin is where one source of an application points.
type Pin struct {
	// Revision is a commit, branch or tag. Empty means HEAD.
	Revision, Path string
	// RefOnly marks a source that only lends files, such as a chart's values, to the others.
	RefOnly bool
	// HasPlugin marks one that a plugin renders, which may be release-fn.
	HasPlugin bool

	index               int
	pointer, repository string
	isChart             bool // of a Helm repository, where the revision is a version
}

// Target returns the revision, with the default spelt out.
func (p Pin) Target() string { return cmp.Or(p.Revision, "HEAD") }

func (p Pin) String() string {
	if p.Path == "" {
		return p.Target()
	}
	return p.Target() + " (" + p.Path + ")"
}

func (s State) pins() (pins []Pin) {
	for i, source := range s.Spec.all() {
		field := func(name string) string { return tree.At[string](source, name) }
		pin := Pin{
			Revision: field("targetRevision"), Path: field("path"), RefOnly: field("ref") != "" && field("path") == "",
			HasPlugin: tree.Get(source, "plugin") != nil,
			index:     i, pointer: "/spec/source", repository: field("repoURL"), isChart: field("chart") != "",
		}
		if len(s.Spec.Sources) > 0 {
			pin.pointer = fmt.Sprint("/spec/sources/", i)
		}
		pins = append(pins, pin)
	}
	return pins
}

// Revision is what to deploy. An empty Path leaves the application's own.
type Revision struct {
	Repository   git.Address
	Commit, Path string
}

// Change moves each pin of From to the pin of To that has the same place.
type Change struct{ From, To []Pin }

// Plan returns the change that puts every source of a repository at a revision.
func (s State) Plan(to Revision) (Change, error) {
	if s.Spec.SourceHydrator != nil {
		return Change{}, errors.New("it has a sourceHydrator, so Argo CD would ignore a change to its sources")
	}
	var change Change
	var others []string
	for _, pin := range s.pins() {
		address, err := git.ParseAddress(pin.repository)
		if err != nil || pin.isChart || !address.Same(to.Repository) {
			others = append(others, address.String())
			continue
		}
		change.From = append(change.From, pin)
		pin.Revision = to.Commit
		change.To = append(change.To, pin)
	}
	if change.From == nil {
		return Change{}, fmt.Errorf("none of its sources is the repository %s; it has [%s]", to.Repository, report.List(others))
	}
	return change, setPath(change.To, to)
}

// setPath gives the path to the one source that is rendered, unless a source has it already.
func setPath(pins []Pin, to Revision) error {
	var rendered []*Pin
	for i := range pins {
		if !pins[i].RefOnly {
			rendered = append(rendered, &pins[i])
		}
	}
	hasPath := func(pin *Pin) bool { return pin.Path != "" && path.Clean(pin.Path) == path.Clean(to.Path) }
	switch {
	case to.Path == "", rendered == nil, slices.ContainsFunc(rendered, hasPath):
	case len(rendered) == 1:
		rendered[0].Path = to.Path
	default:
		return fmt.Errorf("%d of its sources are the repository %s, and none has the path %s; set spec.source.contextDir to the path of one, or leave it out", len(rendered), to.Repository, to.Path)
	}
	return nil
}

// Empty reports whether the change leaves every pin as it is.
func (c Change) Empty() bool { return slices.Equal(c.From, c.To) }

// Reversed returns the change that undoes this one.
func (c Change) Reversed() Change { return Change{From: c.To, To: c.From} }

func (c Change) String() string {
	moves := make([]string, len(c.From))
	for i, from := range c.From {
		moves[i] = fmt.Sprintf("%s from %s to %s", from.pointer, from, c.To[i])
	}
	return strings.Join(moves, ", ")
}

// operations returns a JSON patch that tests the old pins and sets the new.
func (c Change) operations() (operations []any) {
	for i, from := range c.From {
		to := c.To[i]
		for _, field := range []struct{ name, from, to string }{
			{"repoURL", from.repository, to.repository}, {"targetRevision", from.Revision, to.Revision}, {"path", from.Path, to.Path},
		} {
			pointer := from.pointer + "/" + field.name
			test := tree.Map{"op": "test", "path": pointer, "value": field.from}
			if field.from == "" {
				test["value"] = nil // Argo CD leaves an empty field out, and null matches that
			}
			operations = append(operations, test)
			switch field.to {
			case field.from:
			case "":
				operations = append(operations, tree.Map{"op": "remove", "path": pointer})
			default:
				operations = append(operations, tree.Map{"op": "add", "path": pointer, "value": field.to})
			}
		}
	}
	return operations
}
