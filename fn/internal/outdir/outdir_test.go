package outdir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/report"
)

func pod(name, text string) Object {
	return Object{Ref: report.Ref{APIVersion: "v1", Kind: "Pod", Name: name}, Text: text}
}

// write is a whole run for one cluster.
func write(ctx context.Context, dir, cluster string, objects ...Object) error {
	w, err := Open(ctx, dir)
	if err != nil {
		return err
	}
	err = w.Stage(ctx, cluster, objects)
	if err == nil {
		err = w.Commit(ctx, cluster != "")
	}
	return errors.Join(err, w.Close())
}

func list(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestEveryNameGetsASafePathOfItsOwn(t *testing.T) {
	long := strings.Repeat("x", 300)
	names := []string{"a", "A", ".", "..", "../a", `a\b`, "a/b", "a:b", "a_b", "a-b", "a.", ".a", "con", "nul.x", "a\n", "é", "\xff", long, long + "y"}
	folders, files := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		folders[folderName(name)] = true
		assert.Regexp(t, `^[a-z0-9_]([a-z0-9._+-]{0,130}[a-z0-9])?$`, folderName(name))
		assert.NotRegexp(t, device, folderName(name))
		for _, other := range append(names, "") {
			stem := fileStem(report.Ref{APIVersion: name + "/v1", Kind: "Con", Namespace: other, Name: name})
			files[stem] = true
			assert.Regexp(t, fileLine(), "public "+stem+".yaml")
			assert.NotRegexp(t, device, stem)
			assert.Less(t, len(stem), 130)
		}
	}
	assert.Len(t, folders, len(names))
	assert.Len(t, files, len(names)*(len(names)+1))
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	dir, cluster := t.TempDir(), "../EU\n"
	secret := pod(strings.Repeat("x", 300), "3")
	secret.Ref.Kind, secret.Privacy = strings.Repeat("X", 300), report.SecretObject
	require.NoError(t, write(t.Context(), dir, cluster, pod("a", "1"), pod("a", "2"), secret))
	clusters, err := Clusters(dir)
	require.NoError(t, err)
	assert.Equal(t, []string{cluster}, clusters)
	stored, err := Read(dir, cluster)
	require.NoError(t, err)
	private := map[string]bool{}
	for _, file := range stored {
		private[file.Text] = file.Privacy == report.SecretObject
	}
	assert.Equal(t, map[string]bool{"1": false, "2": false, "3": true}, private)
}

func TestAnUnchangedFileKeepsItsTimeAndASecretItsPrivacy(t *testing.T) {
	dir, secret, then := t.TempDir(), pod("a", "1"), time.Unix(1e9, 0)
	secret.Privacy = report.SecretSource
	name := filepath.Join(dir, "pod_a.yaml")
	require.NoError(t, write(t.Context(), dir, "", secret, pod("b", "1")))
	require.NoError(t, errors.Join(os.Chtimes(name, then, then), os.Chmod(name, 0o644)))
	require.NoError(t, write(t.Context(), dir, "", secret, pod("b", "2")))
	info, err := os.Stat(name)
	require.NoError(t, err)
	assert.True(t, info.ModTime().Equal(then))
	assert.Equal(t, os.FileMode(0o600), info.Mode())
	stored, err := Read(dir, "")
	require.NoError(t, err)
	assert.Equal(t, "2", stored[1].Text)
}

func TestForeignFilesSurvive(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, write(t.Context(), dir, "eu", pod("a", "1")))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "eu", "kustomization.yaml"), nil, 0o600))
	require.NoError(t, write(t.Context(), dir, "us", pod("a", "1")))
	assert.Equal(t, []string{"kustomization.yaml"}, list(t, filepath.Join(dir, "eu")))

	require.NoError(t, os.Symlink(t.TempDir(), filepath.Join(dir, "link")))
	require.ErrorContains(t, write(t.Context(), dir, "link", pod("a", "1")), "in the way")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "eu", recordName), []byte("public ../us/pod_a.yaml\n"), 0o600))
	require.ErrorContains(t, write(t.Context(), dir, "eu"), "damaged")
	assert.FileExists(t, filepath.Join(dir, "us", "pod_a.yaml"))
}

func TestAnInterruptLeavesNothing(t *testing.T) {
	parent := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	w, err := Open(ctx, filepath.Join(parent, "deep", "out"))
	require.NoError(t, err)
	require.NoError(t, w.Stage(ctx, "eu", []Object{pod("a", "1")}))
	cancel()
	require.ErrorIs(t, w.Commit(ctx, true), context.Canceled)
	require.NoError(t, w.Close())
	assert.Empty(t, list(t, parent))
}

func TestTheNextRunRecoversFromACommitThatWasCutShort(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, write(t.Context(), dir, "", pod("old", "1")))
	w, err := Open(t.Context(), dir)
	require.NoError(t, err)
	require.NoError(t, w.Stage(t.Context(), "", []Object{pod("a", "1"), pod("b", "1")}))
	obstacle := filepath.Join(dir, "pod_b.yaml")
	require.NoError(t, os.Mkdir(obstacle, 0o700))
	require.ErrorContains(t, w.Commit(t.Context(), false), "partly updated")
	require.NoError(t, errors.Join(w.Close(), os.Remove(obstacle)))
	require.FileExists(t, filepath.Join(dir, "pod_a.yaml"))

	require.NoError(t, write(t.Context(), dir, "", pod("c", "1")))
	assert.Equal(t, []string{recordName, "pod_c.yaml"}, list(t, dir))
}

func TestRunsSideBySideTakeTurns(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() { assert.NoError(t, write(t.Context(), dir, "", pod(fmt.Sprint(i), "1"))) })
	}
	runs.Wait()
	stored, err := Read(dir, "")
	require.NoError(t, err)
	require.Len(t, stored, 1)
	assert.Equal(t, []string{recordName, filepath.Base(stored[0].Name)}, list(t, dir))
}
