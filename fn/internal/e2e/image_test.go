//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	productImage = "localhost/release-fn:dev"
	shellImage   = "localhost/release-fn-shell:dev"
	builderImage = "localhost/release-fn-builder:dev"
	// asHostsRunIt is how kustomize and kpt start a function.
	asHostsRunIt = "podman run --rm -i --pull never --user nobody --security-opt no-new-privileges "
)

var built = map[string]bool{}

// image builds one of the three images, once, and returns its name.
func image(t *testing.T, name string) string {
	t.Helper()
	if built[name] {
		return name
	}
	const fromLocalFiles = `dir=$(mktemp -d); trap 'rm -r $dir' EXIT; cp "$(command -v busybox)" /etc/ssl/certs/ca-certificates.crt $dir
		podman build --pull-never --network none -f fn/internal/e2e/testdata/builder.Dockerfile --build-context goroot="$(go env GOROOT)" `
	switch name {
	case shellImage:
		sh(t, fromLocalFiles+"--target shell -t "+name+" $dir")
	case builderImage:
		sh(t, fromLocalFiles+"-t "+name+" $dir")
	default:
		sh(t, buildProduct(t)+" -t "+name+" .")
	}
	built[name] = true
	return name
}

func buildProduct(t *testing.T) string {
	return `podman build --pull-never --network none --build-arg VERSION=v1.2.3 --build-arg BUILDER=` + image(t, builderImage) +
		` -v "$(go env GOMODCACHE)":/go/pkg/mod:ro -v "$(go env GOCACHE)":/gocache`
}

func TestTheImageRunsAsNobodyWithNoNetwork(t *testing.T) {
	run := asHostsRunIt + "--network none " + image(t, productImage)
	out := sh(t, run+" <testdata/resourcelist.yaml")
	assert.Contains(t, out, "replicas: 3")
	assert.Equal(t, sh(t, "release-fn <testdata/resourcelist.yaml"), out)
	assert.Contains(t, sh(t, run+" version"), "release-fn v1.2.3 ")
	assert.Contains(t, sh(t, run+" --help"), "KRM function")

	convoy := sh(t, "(cat examples/convoy/release.yaml; echo ---; cat examples/convoy/manifests.yaml) | "+run+" render")
	assert.True(t, strings.HasSuffix(convoy, sh(t, "release-fn render -r examples/convoy/release.yaml examples/convoy/manifests.yaml")), convoy)
}
