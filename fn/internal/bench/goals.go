//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
)

const (
	kustomizeExec = "kustomize build --enable-alpha-plugins --enable-exec "

	kustomizeTwo = `resources: [fleet.yaml]
patches:
- target: {kind: Deployment}
  patch: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: any},
     spec: {template: {spec: {containers: [{name: app, resources: {limits: {memory: 512Mi}}}]}}}}
- target: {kind: Deployment}
  patch: |
    - {op: replace, path: /spec/replicas, value: 3}
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: --verbose}
`
	yqTwo = `with(select(.kind == "Deployment"); .spec.replicas = 3 |
  with(.spec.template.spec.containers[] | select(.name == "app"); .resources.limits.memory = "512Mi" | .args += ["--verbose"]))`
)

// goals compares release-fn with other programs at the same work.
func goals() {
	printHeader("Work", "release-fn", "Peer", "Its cost", "Times faster", "Times less memory")
	for _, n := range []int{40000, 4000} {
		compare(fmt.Sprintf("Five, %d objects, as a function", n), "kpt's SDK, idle", "idle", func() (side, side) {
			return againstIdle(fleet(n), five, afterFive)
		})
	}
	if *crds != "" {
		compare("One annotation on real CRDs, as a function", "kpt's SDK, idle", "idle", func() (side, side) {
			return againstIdle(yamlIn(*crds), "- {type: jsonPatch, patches: [{op: add, path: /metadata/annotations/a, value: b}]}\n",
				func(o object) { under(o, "metadata", "annotations")["a"] = "b" })
		})
	}
	for _, n := range []int{40, 400, 4000} {
		compare(fmt.Sprintf("Two, %d objects, `render`", n), "kustomize's `patches`", "kustomize", func() (side, side) {
			return renderTwo(n), kustomize("patches", fleet(n), kustomizeTwo, afterTwo)
		})
	}
	compare("Two, 4000 objects, `render`", "yq", "yq", func() (side, side) {
		return renderTwo(4000), side{command: "yq --from-file " + write("two.yq", yqTwo) + " fleet.yaml", verify: gives(fleet(4000), afterTwo)}
	})
	underKustomize()
}

func underKustomize() {
	stream := fleet(400)
	calling := func(program, mutations string, edit func(object)) side {
		write(program+"/release.yaml", transformer(release(mutations), program))
		return kustomize(program, stream, "resources: [fleet.yaml]\ntransformers: [release.yaml]\n", edit)
	}
	const named = "100 named patches, 400 objects, kustomize transformer"
	for _, form := range []struct{ peer, entry string }{
		{"kustomize's `patches`, with the same targets", "- {target: {kind: Deployment, name: svc-%d}, patch: '{kind: Deployment, metadata: {name: any}, spec: {replicas: 3}}'}\n"},
		{"kustomize's `patches`, with no `target`", "- patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: svc-%d, namespace: shop}, spec: {replicas: 3}}'\n"},
	} {
		compare(named, form.peer, "kustomize", func() (side, side) {
			return calling("release-fn", namedPatches(100), scaled), kustomize("patches", stream, "resources: [fleet.yaml]\npatches:\n"+repeat(100, form.entry, ""), scaled)
		})
	}
	compare(named, "`cat` as the function", "kustomize", func() (side, side) {
		return calling("release-fn", namedPatches(100), scaled), calling("cat", namedPatches(100), unchanged)
	})
	compare("Two, 400 objects, kustomize transformer", "kustomize's `patches`", "kustomize", func() (side, side) {
		return calling("release-fn", two, afterTwo), kustomize("patches", stream, kustomizeTwo, afterTwo)
	})
	compare("Two, 400 objects, `kustomize build` piped to `render`", "kustomize's `patches`", "kustomize", func() (side, side) {
		piped := kustomize("plain", stream, "resources: [fleet.yaml]\n", afterTwo)
		piped.command = "sh -c '" + piped.command + " | release-fn render -r " + write("release.yaml", release(two)) + "'"
		return piped, kustomize("patches", stream, kustomizeTwo, afterTwo)
	})
}

func compare(work, peer, program string, sides func() (ours, theirs side)) {
	if !wanted(work + " " + peer) {
		return
	}
	if _, err := exec.LookPath(program); err != nil {
		printRow(work, "", peer, program+" is not installed", "", "")
		return
	}
	costs := measure(sides())
	wall, memory := costs[1].over(costs[0])
	printRow(work, costs[0].String(), peer, costs[1].String(), wall, memory)
}

func againstIdle(stream, mutations string, edit func(object)) (ours, theirs side) {
	input := write("list.yaml", resourceList(stream, release(mutations)))
	return side{command: "release-fn <" + input, verify: gives(stream, edit)}, side{command: "idle <" + input, verify: gives(stream, unchanged)}
}

func renderTwo(objects int) side {
	stream := fleet(objects)
	return side{command: render(stream, two), verify: gives(stream, afterTwo)}
}

// render returns the command that renders a stream.
func render(stream, mutations string) string {
	return "release-fn render -r " + write("release.yaml", release(mutations)) + " " + write("fleet.yaml", stream)
}

func kustomize(dir, stream, kustomization string, edit func(object)) side {
	write(dir+"/fleet.yaml", stream)
	write(dir+"/kustomization.yaml", kustomization)
	return side{command: kustomizeExec + dir, verify: gives(stream, edit)}
}

// yamlIn joins the files of a folder into one stream.
func yamlIn(dir string) string {
	var docs []string
	check(fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".yaml") {
			docs = append(docs, documents(string(must(fs.ReadFile(os.DirFS(dir), name))))...)
		}
		return err
	}))
	return strings.Join(docs, "---\n")
}
