package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	fenced      = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([\w-]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

func eachPage(t *testing.T, check func(t *testing.T, page, text string)) {
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	for _, page := range append(pages, "README.md") {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			check(t, page, read(t, page))
		})
	}
}

func TestLinksInTheDocsLeadToFilesAndHeadings(t *testing.T) {
	eachPage(t, func(t *testing.T, page, text string) {
		for _, match := range link.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(target)
			assert.NoError(t, err)
			if anchor != "" {
				assert.Contains(t, anchors(read(t, target)), anchor, target)
			}
		}
	})
}

// anchors returns the names by which links reach the headings of a page.
func anchors(text string) []string {
	var names []string
	for _, match := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

// TestExamplesInTheDocs runs each console block, validates each yaml block that
// is a Release or a part of one, and checks the diff block that may follow it.
func TestExamplesInTheDocs(t *testing.T) {
	eachPage(t, func(t *testing.T, page, text string) {
		dir := "."
		if page == filepath.FromSlash("docs/tutorial.md") {
			dir = copyTutorialFiles(t)
		}
		var release string
		for _, block := range fenced.FindAllStringSubmatch(text, -1) {
			switch language, body := block[1], block[2]; language {
			case "console":
				checkSession(t, dir, body)
			case "yaml":
				release = asRelease(body)
				if release != "" {
					releaseFn(t, release, "validate", "--strict", "-")
				}
			case "diff":
				const input = "examples/recipes/manifests.yaml"
				assert.Equal(t, patched(t, read(t, input), body), releaseFn(t, release, "render", "--strict", "-r", "-", input))
			}
		}
	})
}

func asRelease(block string) string {
	switch {
	case strings.HasPrefix(block, "mutations:"), strings.HasPrefix(block, "spec:"):
		return "apiVersion: release-fn.dev/v1alpha1\nkind: Release\nmetadata: {name: example}\n" + block
	case strings.Contains(block, "apiVersion: release-fn.dev/"):
		return block
	}
	return ""
}

func releaseFn(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("release-fn", args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%s\n%s", stdin, &stderr)
	return string(out)
}

func checkSession(t *testing.T, dir, session string) {
	for _, exchange := range strings.Split("\n"+session, "\n$ ")[1:] {
		line, want, _ := strings.Cut(exchange, "\n")
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir = dir
		got, _ := cmd.CombinedOutput() // some examples show a failure
		assert.Equal(t, strings.TrimSpace(want), strings.TrimSpace(string(got)), line)
	}
}

// patched applies hunks that have @@ between them.
func patched(t *testing.T, text, diff string) string {
	for hunk := range strings.SplitSeq(diff, "@@\n") {
		var before, after string
		for line := range strings.Lines(hunk) {
			if line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		require.Equal(t, 1, strings.Count(text, before), before)
		text = strings.Replace(text, before, after, 1)
	}
	return text
}

func TestTheDocsShowThePromotionThatIsTested(t *testing.T) {
	for _, name := range []string{"promote.sh", "policy.yaml", "release.yaml"} {
		assert.Contains(t, read(t, "docs/gates.md"), read(t, "examples/promotion/"+name))
	}
}

// copyTutorialFiles returns a folder that the tutorial's commands may write to.
func copyTutorialFiles(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range tutorialFiles(t) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, filepath.Base(name)), []byte(read(t, name)), 0o600))
	}
	return dir
}

func tutorialFiles(t *testing.T) []string {
	names, err := filepath.Glob("examples/tutorial/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	return names
}

func TestTheReadmeShowsTheReleaseThatItRuns(t *testing.T) {
	assert.Contains(t, read(t, "README.md"), "```yaml\n"+read(t, "examples/tutorial/patch.yaml")+"```")
}

func TestTheTutorialShowsTheFilesThatItRuns(t *testing.T) {
	for _, name := range tutorialFiles(t) {
		assert.Contains(t, read(t, "docs/tutorial.md"), "```yaml\n"+read(t, name)+"```")
	}
}
