//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKustomizeAndKubectlWithPrefixNamespaceAndGeneratedSource(t *testing.T) {
	want := read(t, "testdata/kustomize/expected.yaml")
	assert.Equal(t, want, sh(t, "kustomize build --enable-alpha-plugins --enable-exec testdata/kustomize"))

	dir := t.TempDir()
	sh(t, "cp testdata/kustomize/* "+dir)
	write(t, dir, "release.yaml", strings.Replace(read(t, dir+"/release.yaml"), "exec: {path: release-fn}", "container: {image: "+image(t, productImage)+"}", 1))
	assert.Equal(t, want, sh(t, "kustomize build --enable-alpha-plugins "+dir))
	assert.Equal(t, want, sh(t, "kubectl kustomize --enable-alpha-plugins "+dir))
}

func TestKustomizeShowsOurErrorAndPrintsNothing(t *testing.T) {
	dir := t.TempDir()
	sh(t, "cp testdata/kustomize/* "+dir)
	write(t, dir, "release.yaml", strings.Replace(read(t, dir+"/release.yaml"), "name: web}", "name: wbe}", 1))
	o := try(t, "kustomize build --enable-alpha-plugins --enable-exec "+dir)
	assert.Equal(t, 1, o.code)
	assert.Empty(t, o.stdout)
	assert.Contains(t, o.stderr, "matches no object; the nearest: Deployment/retail/north-web")
}
