package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheFleetExampleFromValidateToReview(t *testing.T) {
	fleet, out := t.TempDir(), filepath.Join(t.TempDir(), "rendered")
	require.NoError(t, os.CopyFS(fleet, os.DirFS("examples/fleet")))
	edit := func(name, old, now string) {
		require.Contains(t, read(t, fleet+name), old)
		require.NoError(t, os.WriteFile(fleet+name, []byte(strings.Replace(read(t, fleet+name), old, now, 1)), 0o600))
	}
	renderForFlux := func() error { return exec.Command("sh", "examples/flux/render.sh", fleet, out).Run() }
	diff := []string{"diff", "--all-clusters", "--against", out, "-r", fleet + "/release.yaml", "-r", fleet + "/clusters", fleet + "/base"}

	releaseFn(t, "", "validate", "--strict", fleet+"/release.yaml", fleet+"/standards.yaml", fleet+"/clusters")
	require.NoError(t, renderForFlux())
	assert.Contains(t, releaseFn(t, "", "eval", "--at", "containers", "item.image", out+"/prod-us"), "us.mirror.example.com/shop/web:1.4")
	assert.Contains(t, releaseFn(t, "", "eval", "--kind", "Deployment", "object.spec.replicas", out+"/staging"), ": 1\n")
	releaseFn(t, "", append(diff, "--exit-code")...)

	edit("/standards.yaml", "registry: mirror.example.com", "registry: images.example.com")
	review := releaseFn(t, "", append(diff, "-o", "markdown")...)
	assert.Equal(t, 1, strings.Count(review, "images.example.com/shop/web:1.4"), review)
	assert.NotContains(t, review, "us.mirror", "that cluster has a registry of its own")

	edit("/clusters/staging.yaml", "replicas: 1", "replicas: -1")
	require.Error(t, renderForFlux())
	assert.NotContains(t, releaseFn(t, "", "eval", "--at", "images", "item.registry", out+"/prod-eu"), "images.example.com", "one cluster's failure stops all")
}
