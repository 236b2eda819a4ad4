package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/report"
)

const (
	recordName   = ".release-fn-files"
	recordHeader = "# release-fn render wrote these files, and may replace or remove them.\n"
)

// fileLine matches only the names that we give, so a record cannot reach out of
// its folder, nor claim a file such as kustomization.yaml.
var fileLine = lazyregexp.New(`^(public|private|tainted) ([a-z0-9.-]*[_+][a-z0-9._+-]*\.yaml)$`)

// marks are the words in a record for each report.Privacy: a private file is or holds a
// Secret, and in a tainted one any value, key or name may have come from a Secret.
var marks = []string{report.Public: "public", report.SecretObject: "private", report.SecretSource: "tainted"}

// record lists the files that we wrote in one folder.
type record struct {
	cluster string
	files   map[string]report.Privacy // by name
}

func (r *record) names() []string { return slices.Sorted(maps.Keys(r.files)) }

// lists reports whether a file is ours. A nil record lists none.
func (r *record) lists(name string) bool {
	if r == nil {
		return false
	}
	_, listed := r.files[name]
	return listed
}

// union adds the files of another record, which may be nil, to a copy of this one.
func (r *record) union(other *record) *record {
	both := &record{cluster: r.cluster, files: maps.Clone(r.files)}
	if other != nil {
		for name, privacy := range other.files {
			both.files[name] = max(both.files[name], privacy)
		}
	}
	return both
}

func (r *record) String() string {
	var text strings.Builder
	text.WriteString(recordHeader)
	if r.cluster != "" {
		text.WriteString("cluster " + strconv.Quote(r.cluster) + "\n")
	}
	for _, name := range r.names() {
		text.WriteString(marks[r.files[name]] + " " + name + "\n")
	}
	return text.String()
}

// readRecord returns the record of a folder in root, or nil if it has none.
func readRecord(root *os.Root, folder string) (*record, error) {
	name := filepath.Join(folder, recordName)
	text, err := root.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil // a folder need not have a record
	}
	if err != nil {
		return nil, err
	}
	r := &record{files: map[string]report.Privacy{}}
	for i, line := range strings.Split(string(text), "\n") {
		if !r.addLine(strings.TrimSuffix(line, "\r")) {
			return nil, fmt.Errorf("%s:%d: the record of written files is damaged; restore it, or delete it and the files that it lists",
				filepath.Join(root.Name(), name), i+1)
		}
	}
	return r, nil
}

// addLine reports whether it understood the line.
func (r *record) addLine(line string) bool {
	quoted, isCluster := strings.CutPrefix(line, "cluster ")
	if isCluster {
		var err error
		r.cluster, err = strconv.Unquote(quoted)
		return err == nil
	}
	match := fileLine().FindStringSubmatch(line)
	if match != nil {
		r.files[match[2]] = report.Privacy(slices.Index(marks, match[1]))
	}
	return match != nil || line == "" || line[0] == '#'
}
