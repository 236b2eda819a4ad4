//go:build e2e

package e2e

import (
	"regexp"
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

func TestTheKustomizeExample(t *testing.T) {
	const build, overlays = "kustomize build --enable-alpha-plugins ", " examples/kustomize/overlays/"
	assert.Contains(t, sh(t, build+"--enable-exec"+overlays+"staging"), "--log-level=debug")
	assert.NotContains(t, sh(t, build+overlays+"staging"), "--log-level=debug", "the docs warn that it is skipped in silence")
	image(t, productImage)
	assert.Contains(t, sh(t, build+overlays+"production"), "replicas: 5")
}

func TestTheDockerExample(t *testing.T) {
	dir := t.TempDir()
	assert.Equal(t, sh(t, "release-fn render -r examples/quickstart/release.yaml examples/quickstart/manifests"),
		sh(t, "cp -r examples/quickstart/. examples/docker/. "+dir+"; cd "+dir+"; chmod -R a+rX .; IMAGE="+image(t, productImage)+" ./render.sh release.yaml manifests"))
}

func TestTheHelmExample(t *testing.T) {
	dir := isolateHelm(t)
	sh(t, "helm plugin install examples/helm/plugin")
	const template = "helm template shop examples/helm/chart --post-renderer release-fn --post-renderer-args --release="
	out := sh(t, template+"examples/helm/release.yaml")
	assert.Contains(t, out, "priorityClassName: critical")
	assert.Contains(t, out, "# Source: shop/templates/web.yaml")

	assert.Equal(t, 1, try(t, template+"examples/quickstart/release.yaml --post-renderer-args --results="+dir+"/results.yaml").code)
	assert.Contains(t, read(t, dir+"/results.yaml"), "the nearest: Deployment/shop-web")
}

func TestABudgetIsAddedForEachDeployment(t *testing.T) {
	dir := isolateHelm(t)
	release := write(t, dir, "release.yaml", `apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata:
  name: budgets
  annotations: {config.kubernetes.io/function: "exec: {path: release-fn}"}
mutations:
- type: create
  target: {kind: Deployment}
  template: true
  inline:
  - |
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata:
      name: {{ .object.metadata.name }}
    spec:
      maxUnavailable: 1
      selector: {{ toJson .object.spec.selector }}
`)
	const budgets = ` | yq -N 'select(.kind == "PodDisruptionBudget") | .metadata.namespace + "/" + .metadata.name'`
	write(t, dir, "kustomization.yaml", "{resources: [manifests.yaml], namePrefix: eu-, namespace: shop, transformers: [release.yaml]}")
	sh(t, "cp examples/recipes/manifests.yaml "+dir)
	assert.Equal(t, "shop/eu-web\n", sh(t, "kustomize build --enable-alpha-plugins --enable-exec "+dir+budgets))

	sh(t, "helm plugin install examples/helm/plugin")
	assert.Contains(t, sh(t, "helm template shop examples/helm/chart --post-renderer release-fn --post-renderer-args --release="+release+budgets), "/shop-web\n")
}

func TestTheCommandsInTheDocs(t *testing.T) {
	image(t, productImage)
	isolateHelm(t)
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(read(t, "docs/hosts.md"), -1)
	assert.NotEmpty(t, blocks)
	for _, block := range blocks {
		assert.Contains(t, sh(t, block[1]), "kind: Deployment")
	}
}

func isolateHelm(t *testing.T) (dir string) {
	dir = t.TempDir()
	t.Setenv("HELM_PLUGINS", dir+"/plugins")
	t.Setenv("HELM_DATA_HOME", dir)
	return dir
}
