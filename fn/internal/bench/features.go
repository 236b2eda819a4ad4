//go:build unix

package main

import (
	"encoding/json"
	"strings"
)

const widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              ports: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port]}
---
`

// features times each feature on a small fleet and on a large one.
func features() {
	printHeader("Work", "40 objects", "40000 objects")
	for _, m := range []struct{ name, mutations, sign string }{
		{"jsonPatch", patchTwice, "--verbose"},
		{"strategicMergePatch", mergeLimits, "512Mi"},
		{"goTemplate", templateHost, ".eu.example.com"},
		{"celTransform", celLabel, "release: shop-"},
		{"syncWave", wave, "sync-wave"},
		{"`at: containers`, with CEL", `- {type: celTransform, at: containers, inline: ['{"image": "mirror/" + item.image}']}`, "mirror/example.com/shop/proxy"},
		{"`at: podSpec`", `- {type: strategicMergePatch, at: podSpec, inline: ['hostUsers: false']}`, "hostUsers"},
		{"`when`", `- {type: syncWave, target: {when: 'object.kind == "Service"'}, waveStrategy: {wave: 1}}`, "sync-wave"},
		{"A wildcard", `- {type: jsonPatch, target: {kind: Deployment}, patches: [{op: add, path: /spec/template/spec/containers/*/tty, value: true}]}`, "2.0.1\n        tty"},
		{"`at: images`", `- {type: strategicMergePatch, at: images, inline: ['registry: mirror.example.com']}`, "mirror.example.com/shop/proxy"},
		{"`lookup`", `- {type: celTransform, target: {kind: Deployment}, inline: ['{"metadata": {"annotations": {"port": string(lookup("Service", object.metadata.name).spec.ports[0].port)}}}']}`, `port: "80"`},
		{"`configHash`", `- {type: celTransform, at: podTemplate, inline: ['{"metadata": {"annotations": {"hash": configHash(object)}}}']}`, "hash: "},
		{"`create`", `- {type: create, target: {kind: Service}, template: true, inline: ['{apiVersion: v1, kind: Secret, metadata: {name: "{{ .object.metadata.name }}"}}']}`, "kind: Secret"},
		{"A prefix on every name", `- {type: jsonPatch, patches: [{op: replace, path: /metadata/name, value: "eu-{{ .object.metadata.name }}"}]}`, "serviceAccountName: eu-"},
		{"An embedded document", `- {type: jsonPatch, target: {kind: ConfigMap}, patches: [{op: replace, path: /data/config.yaml/server/workers, value: 8}]}`, "workers: 8"},
	} {
		feature(m.name, func(n int) side { return side{command: render(fleet(n), m.mutations), verify: holds(m.sign, n/4)} })
	}
	feature("A custom resource, by its CRD", func(n int) side {
		stream := widgetCRD + strings.ReplaceAll(fleet(n), "apiVersion: v1\nkind: Service\n", "apiVersion: example.com/v1\nkind: Widget\n")
		return side{command: render(stream, mergePatch("{kind: Widget, spec: {ports: [{port: 443}]}}")), verify: holds("port: 443", n/4)}
	})
	inputs()
	commands()
}

func inputs() {
	withFive := func(name string, shape func(stream string) string) {
		feature("Five, "+name, func(n int) side { return side{command: render(shape(fleet(n)), five), verify: holds("512Mi", n/4)} })
	}
	withFive("`render`", func(stream string) string { return stream })
	withFive("CRLF", func(stream string) string { return strings.ReplaceAll(stream, "\n", "\r\n") })
	withFive("many comments", func(stream string) string {
		const comments = ": # what follows is explained here\n# and on this line too\n"
		return strings.NewReplacer("spec:\n", "spec"+comments, "metadata:\n", "metadata"+comments, "ports:\n", "ports"+comments).Replace(stream)
	})
	withFive("a JSON List", func(stream string) string {
		return string(must(json.MarshalIndent(object{"apiVersion": "v1", "kind": "List", "items": objectsIn(stream)}, "", "  ")))
	})
	feature("Five, as kpt sends it, with the second pass", func(n int) side {
		annotations := "  annotations:\n"
		for _, key := range []string{"path", "index", "id", "seqindent", "package-path"} {
			annotations += "    internal.config.kubernetes.io/" + key + ": 'x'\n"
		}
		stream := strings.ReplaceAll(fleet(n), "  namespace: shop\n", "  namespace: shop\n"+annotations)
		return side{command: "release-fn <" + write("list.yaml", resourceList(stream, release(five))), verify: holds("release: shop-", n/4)}
	})
}

func commands() {
	command := func(name, arguments, sign string) {
		feature(name, func(n int) side {
			return side{command: strings.Replace(render(fleet(n), five), "render", arguments, 1), verify: holds(sign, n/4)}
		})
	}
	command("Five, `render --digest`", "render --digest", "512Mi")
	command("Five, `diff`", "diff", "512Mi")
	command("Five, `diff -o json`", "diff -o json", "512Mi")
	feature("`derive`, a quarter of the objects changed", func(n int) side {
		stream := fleet(n)
		changed := strings.NewReplacer("replicas: 1", "replicas: 3", "value: production", "value: staging").Replace(stream)
		return side{command: "release-fn derive " + write("old.yaml", stream) + " " + write("new.yaml", changed), verify: holds("staging", n/4)}
	})
	feature("`validate`, a mutation for each service", func(n int) side {
		return side{command: "release-fn validate " + write("release.yaml", release(namedPatches(n/4)))}
	})
	feature("Five, `gates`", func(n int) side {
		gated := strings.Replace(release(five), "spec:\n", "spec:\n  gates: [{name: soak, age: 1m, since: 2020-01-01}]\n", 1)
		return side{command: "release-fn gates -r " + write("release.yaml", gated) + " " + write("fleet.yaml", fleet(n)), verify: holds("soak", 1)}
	})
}

func feature(name string, work func(objects int) side) {
	if wanted(name) {
		printRow(name, measure(work(40))[0].String(), measure(work(40000))[0].String())
	}
}
