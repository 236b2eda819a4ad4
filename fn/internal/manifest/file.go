package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Bare is the text of an unquoted scalar that Patches left unresolved.
type Bare string

// Blank stands in a patch for a value that was left out. YAML reads that as
// null, but only a null that was written deletes anything.
type Blank struct{}

// HasExtension reports whether a file is named as a manifest is: .yaml, .yml or .json, in any case.
func HasExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}

// Documents parses every document of a file that is not empty, and cuts no list.
func Documents(file File) ([]*Document, error) {
	return documents(file, config, nil)
}

// Objects is Documents for a file of Kubernetes objects, which may have Repeats.
func Objects(file File) ([]*Document, error) {
	return documents(file, objects, nil)
}

// Patches returns the values of the documents in a file of patches. What was left
// out after a key or a dash is returned as Blank, and an unquoted scalar that
// holds the marker, if one is given, as Bare.
func Patches(file File, marker string) ([]any, error) {
	docs, err := documents(file, config, func(s string) (any, bool) {
		if s == "" {
			return Blank{}, true
		}
		return Bare(s), marker != "" && strings.Contains(s, marker)
	})
	var values []any
	for _, doc := range docs {
		faults := append(doc.Misread(nil), doc.MisreadNumber(nil, ""))
		if fault := cmp.Or(faults...); fault != nil { // the first of them
			return nil, doc.refine(&Error{Position: doc.PositionOf(fault.Path), Object: RefOf(doc.Value), Fault: fault})
		}
		if doc.Value != (Blank{}) {
			values = append(values, doc.Value)
		}
	}
	return values, err
}

func documents(file File, dialect dialect, bare func(string) (any, bool)) ([]*Document, error) {
	var docs []*Document
	for _, item := range Whole(file).Items {
		item.dialect, item.unended = dialect, item.unended && dialect == objects
		doc, err := (&Document{Item: item}).read(bare)
		if err != nil {
			return nil, err
		}
		if doc.Value != nil {
			docs = append(docs, doc)
		}
	}
	return docs, nil
}
