package source

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// Scope is where the sources of one owner are found. It is safe for concurrent use.
type Scope struct {
	// Catalog holds the ConfigMaps, Secrets and GitRepositories, and Namespace is where to look among them.
	Catalog   *krm.Catalog
	Namespace string
	// Dir is the folder that files and local repositories must stay in.
	Dir string
	// Variables are the top-level names of the templates in a source's name or path, and in a gate's URL.
	Variables tree.Map

	// repository, if set, is the Git source that the owner was read from. Its files are there too.
	repository *schema.Source

	*Shared
}

// Shared is what all the scopes of a run have in common.
type Shared struct {
	Git *Repositories
	// CheckFile, if set, may refuse the file of a File source.
	CheckFile func(name string) error

	mu      sync.Mutex
	reads   expr.Reads
	commits report.Results
}

// NoteReads remembers what a template reads of a scope's variables.
func (s *Shared) NoteReads(reads expr.Reads) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reads = append(s.reads, reads...)
}

// Reads returns all that has been noted.
func (s *Shared) Reads() expr.Reads {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.reads)
}

// Beside returns the scope for the sources that another object names. Its files
// are found beside that object's own, if it came from a file.
func (s Scope) Beside(owner krm.Object) Scope {
	if dir, isFile := FolderOf(owner); isFile {
		s.Dir, s.repository = dir, nil
	}
	return s
}

// Inside returns the scope for an owner that was read from a source, whose files are beside it there.
func (s Scope) Inside(from schema.Source) Scope {
	from, _ = s.resolve(from) // it has been read
	switch from.Kind {
	case "File":
		s.Dir = filepath.Join(s.Dir, filepath.Dir(from.Path))
	case "GitRepository":
		s.repository = &from
	}
	return s
}

// FolderOf returns the folder of the file that an object was read from. For one
// that came through a pipe, it returns the working folder and false.
func FolderOf(o krm.Object) (dir string, isFile bool) {
	file := o.Position().File
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || file == manifest.Stdin || filepath.Dir(file) == "/dev" || filepath.Dir(file) == "/dev/fd" {
		return ".", false
	}
	return filepath.Dir(file), true
}
