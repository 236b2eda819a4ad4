//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	forEachCluster = `- {type: jsonPatch, patches: [{op: add, path: /metadata/labels/cluster, value: "{{ .cluster.name }}"}]}
- {type: strategicMergePatch, at: images, inline: ['registry: mirror.example.com']}
- {type: celTransform, target: {kind: Deployment, name: grafana}, inline: ['{"spec": {"replicas": values.replicas}}']}
`
	cluster = "{apiVersion: release-fn.dev/v1alpha1, kind: Cluster, metadata: {name: c%[1]d}, spec: {values: {replicas: %[1]d}}}\n"
	overlay = `resources: [../../base]
labels: [{pairs: {cluster: c%[1]d}}]
patches: [{patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: grafana, namespace: monitoring}, spec: {replicas: %[1]d}}'}]
images:
`
)

// clusters times one run for a whole fleet. Each run writes into a folder of its own.
func clusters() {
	if *base == "" {
		return
	}
	var docs []string
	for dir := range strings.SplitSeq(*base, string(filepath.ListSeparator)) {
		docs = append(docs, yamlIn(dir))
	}
	stream := strings.Join(docs, "---\n")
	write("base/base.yaml", stream)
	ours := func(n int) side {
		arguments := " --all-clusters -r " + write("fleet-release.yaml", release(forEachCluster)) +
			" -r " + write(fmt.Sprint("clusters-", n, ".yaml"), repeat(n, cluster, "---\n")) + " base/base.yaml"
		return side{command: "release-fn render -o out" + arguments, before: func() { check(os.RemoveAll("out")) }, verify: wrote(n)}
	}
	printHeader("Work", "release-fn", "Peer", "Its cost", "Times faster", "Times less memory")
	compare("100 clusters, `render -o`", "`kustomize build -o` on every core", "kustomize", func() (side, side) {
		return ours(100), kustomizeEach(100, stream)
	})
	compare("100 clusters, `render -o`", "`cp -r` of those files", "cp", func() (side, side) {
		ours(100).run()
		check(os.RemoveAll("written"))
		check(os.Rename("out", "written"))
		return ours(100), side{command: "cp -r written out", before: ours(100).before}
	})
	compare("100 clusters, `render -o`", "The same for 1000", "release-fn", func() (side, side) { return ours(100), ours(1000) })
	check(os.RemoveAll("out"))
}

func kustomizeEach(n int, stream string) side {
	write("base/kustomization.yaml", "resources: [base.yaml]\n")
	images := ""
	for line := range strings.Lines(stream) {
		image, found := strings.CutPrefix(strings.TrimLeft(line, " -"), "image: ")
		if found && strings.Contains(image, "/") {
			name, _, _ := strings.Cut(strings.TrimSpace(image), ":")
			_, repository, _ := strings.Cut(name, "/")
			images += fmt.Sprintf("- {name: %q, newName: %q}\n", name, "mirror.example.com/"+repository)
		}
	}
	for i := range n {
		write(fmt.Sprintf("overlays/c%d/kustomization.yaml", i), fmt.Sprintf(overlay, i)+images)
	}
	script := write("each.sh", fmt.Sprintf("ls overlays | xargs -P %d -I @ sh -c 'mkdir -p out/@ && kustomize build overlays/@ -o out/@'", runtime.NumCPU()))
	return side{command: "sh " + script, before: func() { check(os.RemoveAll("out")) }, verify: wrote(n)}
}

// wrote returns a check that each cluster has a folder, and that every file of the last one has its label.
func wrote(n int) func(string) error {
	return func(string) error {
		last := fmt.Sprint("c", n-1)
		files := documents(yamlIn("out/" + last))
		for _, o := range objectsIn(strings.Join(files, "---\n")) {
			if under(o, "metadata", "labels")["cluster"] != last {
				return fmt.Errorf("%v has no label", under(o, "metadata")["name"])
			}
		}
		return holds("out/c", n)(strings.Join(must(filepath.Glob("out/c*")), " "))
	}
}
