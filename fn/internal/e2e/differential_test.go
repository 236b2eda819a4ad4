//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

var (
	editSeed     = flag.Uint64("seed", 1, "the seed of the differential test")
	editCount    = flag.Int("edits", 2000, "the number of edits in each group of the differential test")
	extraFolders = flag.String("manifests", "", "folders of further manifests and CRDs for the differential test, separated as in PATH")
)

// TestAgreementWithTheAPIServer makes random edits of valid objects, and
// compares our answer to each with that of a real API server. An edit that the
// server rejects is "caught" if our run fails, and else a "miss". An edit that
// it accepts is "refused" if we call it invalid or an unknown field.
func TestAgreementWithTheAPIServer(t *testing.T) {
	server := newAPIServer(t)
	builtIn, custom := loadSubjects(t, server, filepath.SplitList(*extraFolders))
	t.Run("built-in", func(t *testing.T) { compareWithServer(t, server, builtIn, 95) })
	t.Run("custom", func(t *testing.T) { compareWithServer(t, server, custom, 99) })
}

// trial is one edit of one object, with both answers.
type trial struct {
	subject *subject
	edit    edit
	verdict verdict
	message string
	results report.Results
}

// drawTrials picks edits that differ from each other, and that change their object.
func drawTrials(t *testing.T, subjects []*subject) (trials []*trial) {
	t.Helper()
	require.NotEmpty(t, subjects)
	r := rand.New(rand.NewPCG(*editSeed, 0))
	seen := map[string]bool{}
	for attempts := 0; len(trials) < *editCount; attempts++ {
		require.Less(t, attempts, 100**editCount, "the objects allow only about %d edits", len(trials))
		i := r.IntN(len(subjects))
		e := randomEdit(r, subjects[i].entries)
		key := fmt.Sprint(i, tree.JSON(e.operation))
		if !seen[key] && !jsonpatch.Equal(subjects[i].json, edited(t, subjects[i], e)) {
			trials = append(trials, &trial{subject: subjects[i], edit: e})
		}
		seen[key] = true
	}
	return trials
}

// edited applies an edit with a library, so that what the server sees does not depend on our code.
func edited(t *testing.T, s *subject, e edit) []byte {
	t.Helper()
	patch, err := jsonpatch.DecodePatch([]byte(tree.JSON([]any{e.operation})))
	require.NoError(t, err)
	object, err := patch.Apply(s.json)
	require.NoError(t, err)
	return object
}

// runOperation runs a Release of one operation on the object alone. Errors that
// are not about what the server rejects are allowed.
func runOperation(ctx context.Context, s *subject, operation tree.Map) report.Results {
	release := tree.JSON(tree.Map{
		"apiVersion": "release-fn.dev/v1alpha1", "kind": "Release", "metadata": tree.Map{"name": "edit"},
		"spec": tree.Map{"allow": []any{"lost-entry", "near-miss", "broken"}},
		"mutations": []any{tree.Map{
			"type": "jsonPatch", "target": tree.Map{"kind": s.kind}, "template": false, "patches": []any{operation},
		}},
	})
	files := pipeline.Files{
		Support: []manifest.File{{Name: "release.yaml", Text: release}},
		Input:   []manifest.File{{Name: "input.yaml", Text: s.yaml}},
	}
	if s.crd != "" {
		files.Support = append(files.Support, manifest.File{Name: "crd.json", Text: s.crd})
	}
	return pipeline.Mutate(ctx, pipeline.Job{Files: files}).Results
}

func compareWithServer(t *testing.T, server *apiServer, subjects []*subject, wantCaught float64) {
	// If a harmless edit failed, every mistake would count as caught.
	for _, s := range subjects {
		results := runOperation(t.Context(), s, tree.Map{"op": "add", "path": "/metadata/labels/harmless", "value": "edit"})
		require.False(t, results.Failed(), results.Error())
	}
	trials := drawTrials(t, subjects)
	var workers errgroup.Group
	workers.SetLimit(8)
	for _, tr := range trials {
		object := edited(t, tr.subject, tr.edit)
		workers.Go(func() error {
			tr.verdict, tr.message = server.judge(tr.subject.resource, object)
			tr.results = runOperation(t.Context(), tr.subject, tr.edit.operation)
			return nil
		})
	}
	require.NoError(t, workers.Wait())

	verdicts := map[verdict]int{}
	var misses, refusals, otherErrors, unjudged findings
	for _, tr := range trials {
		verdicts[tr.verdict]++
		refusal := slices.IndexFunc(tr.results, func(r report.Result) bool { return r.ID == "invalid" || r.ID == "unknown-field" })
		switch {
		case tr.verdict == undecided:
			unjudged = append(unjudged, finding{tr, tr.message})
		case tr.verdict == rejected && !tr.results.Failed():
			misses = append(misses, finding{tr, tr.message})
		case tr.verdict == accepted && refusal >= 0:
			refusals = append(refusals, finding{tr, tr.results[refusal].Text()})
		case tr.verdict == accepted && tr.results.Failed():
			otherErrors = append(otherErrors, finding{tr, tr.results.Error()})
		}
	}
	misses.log(t, "MISS")
	refusals.log(t, "REFUSED")
	otherErrors.log(t, "OTHER-ERROR")
	unjudged.log(t, "NO-VERDICT")

	caught := verdicts[rejected] - len(misses)
	caughtShare := 100 * float64(caught) / float64(verdicts[rejected])
	refusedShare := 100 * float64(len(refusals)) / float64(verdicts[accepted])
	t.Logf("FIGURES seed %d, %d edits: caught %d of %d rejected (%.1f%%); refused %d of %d accepted (%.2f%%), %d more failed otherwise; %d with no verdict",
		*editSeed, len(trials), caught, verdicts[rejected], caughtShare, len(refusals), verdicts[accepted], refusedShare, len(otherErrors), len(unjudged))
	assert.GreaterOrEqual(t, caughtShare, wantCaught, "percent of the server's rejections that are caught")
	assert.LessOrEqual(t, refusedShare, 0.5, "percent of the accepted edits that are refused")
	assert.LessOrEqual(t, len(unjudged), len(trials)/50, "edits with no verdict")
}

// finding is a trial that is worth a line in the log.
type finding struct {
	*trial
	text string
}

type findings []finding

var listIndex = regexp.MustCompile(`/\d+\b`)

// log prints a line for each kind, path and sort of edit, with one example, the most frequent first.
func (all findings) log(t *testing.T, label string) {
	t.Helper()
	groups := map[string]findings{}
	for _, f := range all {
		key := fmt.Sprintf("%s %s %s", f.subject.kind, listIndex.ReplaceAllString(f.edit.path.String(), "/*"), f.edit.name)
		groups[key] = append(groups[key], f)
	}
	keys := tree.Keys(groups)
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(len(groups[b]), len(groups[a])) })
	for _, key := range keys {
		example := groups[key][0]
		text := strings.ReplaceAll(strings.Join(strings.Fields(example.text), " "), strings.Repeat("a", 60), "a…")
		t.Logf("%s %dx %s %.40s: %.350s", label, len(groups[key]), key, example.edit.detail(), text)
	}
}
