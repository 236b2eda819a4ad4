//go:build e2e

package e2e

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
)

// mainJob runs a binary on a copy of an example, outside the checkout.
func mainJob(t *testing.T, binary string) {
	dir := t.TempDir()
	assert.Contains(t, sh(t, "cp -r examples/quickstart/. "+dir+"; cd "+dir+"; env -i "+binary+" render -r release.yaml manifests"), "region: eu-west-1")
}

// clone commits the working tree to a new repository, and returns a clone of that.
func clone(t *testing.T) string {
	dir := t.TempDir()
	sh(t, `export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@example.com
		git init -q --bare `+dir+`/origin
		(export GIT_DIR=`+dir+`/origin GIT_WORK_TREE=.; git add -A; git commit -qm all)
		git clone -q file://`+dir+`/origin `+dir+`/clone`)
	return dir + "/clone"
}

func TestGoInstallFromAClone(t *testing.T) {
	bin := t.TempDir()
	sh(t, "cd "+clone(t)+"; GOBIN="+bin+" go install .")
	mainJob(t, bin+"/release-fn")
}

func TestTheArchiveOfThisPlatform(t *testing.T) {
	dir, name := clone(t), "release-fn_v1.2.3_"+runtime.GOOS+"_"+runtime.GOARCH
	sh(t, "cd "+dir+"; make dist VERSION=v1.2.3 PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH+"; cd dist; sha256sum -c checksums.txt; tar -xzf "+name+".tar.gz")
	binary := dir + "/dist/" + name + "/release-fn"
	assert.Contains(t, sh(t, binary+" version"), "release-fn v1.2.3 ")
	mainJob(t, binary)
}

func TestTheImageBuildsForTheOtherArchitecture(t *testing.T) {
	other := map[string]string{"amd64": "arm64", "arm64": "amd64"}[runtime.GOARCH]
	name, dir := productImage+"-"+other, t.TempDir()
	// podman 4.3 does not set BUILDPLATFORM for a FROM line by itself.
	sh(t, buildProduct(t)+" --build-arg BUILDPLATFORM=linux/"+runtime.GOARCH+" --platform linux/"+other+" -t "+name+" .")
	sh(t, "id=$(podman create --pull never --platform linux/"+other+" "+name+"); podman cp $id:/usr/local/bin/release-fn "+dir+"; podman rm $id")
	assert.Contains(t, sh(t, "go version -m "+dir+"/release-fn"), "GOARCH="+other)
}
