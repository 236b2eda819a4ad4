package cli_test

import (
	"encoding/base64"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// encoded is the marker as a Secret's data holds it.
var encoded = base64.StdEncoding.EncodeToString([]byte(marker + "!!"))

func secret(fields string) string {
	return "{apiVersion: v1, kind: Secret, metadata: {name: s, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{\"a\": \"hunter2\"}'}}, " + fields + "}"
}

// requireDiscreet runs every command that reads a Release and objects, and looks
// for the marker in all that they say.
func requireDiscreet(t *testing.T, mutations string, objects ...string) {
	release := header + "mutations: [" + mutations + "]\n"
	input, releaseFile, results := strings.Join(objects, "\n---\n"), write(t, release), filepath.Join(t.TempDir(), "results.yaml")
	var said strings.Builder
	for _, args := range [][]string{{"diff"}, {"diff", "-o", "json"}, {"diff", "-o", "markdown"}, {"gates", "-"}, {"render", "--strict", "--digest"}} {
		o := run(t, input, append(args, "-r", releaseFile, "--results", results)...)
		said.WriteString(o.stderr + read(t, results))
		if args[0] != "render" {
			said.WriteString(o.stdout)
		}
	}
	said.WriteString(run(t, input, "validate", releaseFile, "-").String())
	said.WriteString(run(t, input, "derive", "-", write(t, secret("data: {}"))).String())
	function := run(t, resourceList(release, objects...))
	_, reported, _ := strings.Cut(function.stdout, "\nresults:")
	said.WriteString(function.stderr + reported)
	for _, form := range []string{marker, strings.ToUpper(marker), encoded} {
		assert.NotContains(t, said.String(), form, mutations)
	}
}

func TestNoValueOfASecretIsShown(t *testing.T) {
	object := secret("data: {a: " + encoded + "}, stringData: {b: hunter2, doc: '{hunter2: [hunter2]}', bad: '*hunter2'}")
	patch := func(operation string) string { return "{type: jsonPatch, patches: [" + operation + "]}" }
	cel := func(expression string) string { return "{type: celTransform, inline: '" + expression + "'}" }
	template := func(text string) string { return "{type: goTemplate, inline: '" + text + "'}" }
	for _, mutations := range []string{
		patch("{op: test, path: /data/a, value: x}"), patch("{op: test, path: '', value: x}"), patch("{op: remove, path: /metadata}"),
		patch("{op: remove, path: /stringData/doc/x}"), patch("{op: remove, path: /stringData/bad/x}"), patch("{op: remove, path: /stringData/b/x}"),
		patch("{op: remove, path: '/{{ .object.stringData.b }}'}"), patch("{op: copy, from: /stringData/b, path: /immutable}"),
		patch("{op: move, from: /stringData, path: /metadata/labels}"), patch("{op: copy, from: /stringData/b, path: /metadata/name}"),
		patch("{op: replace, path: /kind, value: ConfigMap}, {op: remove, path: /data}") + ", " + patch("{op: remove, path: /stringData}"),
		patch("{op: remove, path: /metadata/annotations}"), patch("{op: replace, path: /stringData/b, value: [x]}"),
		cel(`{"a": int(object.stringData.b)}`), cel(`{"a": object[object.stringData.b]}`), cel(`object.stringData.b`),
		cel(`{"a": "x".matches("(" + object.stringData.b)}`), cel(`{object.stringData.b: 1}`), cel(`{object.stringData.b.upperAscii(): 1}`),
		cel(`{"metadata": {"labels": {"a": object.stringData.b + "!"}}}`), cel(`{"metadata": {"name": object.stringData.b.upperAscii()}}`),
		cel(`{"data": {object.stringData.b.upperAscii(): 1}}`),
		template(`a: {{ index .object .object.stringData.b }}`), template(`a: {{ lt .object.stringData.b 1 }}`), template(`{{ .object.stringData.b }}`),
		template(`a: {{ required .object.stringData.b .object.x }}`), template(`a: {{ printf "%d" .object.stringData.b }}`),
		template(`{{ range .object.stringData.b }}{{ end }}`), template(`a: {{ call .object.stringData.b }}`), template(`a: [{{ toJson .object.data }}`),
		template(`{{ $all:=. }}metadata: {annotations: {a: {{ $all.object.stringData.b }} }}`), cel(`{"metadata": {"annotations": {"a": [object][0].stringData.b}}}`),
		"{type: strategicMergePatch, inline: 'data: null'}", "{type: strategicMergePatch, inline: '{$patch: replace}'}",
		"{type: syncWave, target: {when: object.stringData.b}, waveStrategy: {wave: 1}}",
	} {
		requireDiscreet(t, mutations, object)
	}
	for _, broken := range []string{"data: {a: *hunter2}", "data: {a: hunter2, a: hunter2}", "data: {a: !!binary hunter2}", "data: {a: \"hunter2\\q\"}", "data: hunter2"} {
		requireDiscreet(t, patch("{op: add, path: /data/b, value: x}"), secret(broken))
	}
}

func TestNoSecretInsideAnotherObjectIsShown(t *testing.T) {
	const nested = "{apiVersion: a/v1, kind: Template, metadata: {name: t}, objects: [{kind: Secret, stringData: {a: hunter2}}]}"
	const copied = `{apiVersion: v1, kind: Secret, metadata: {name: s, annotations: {kapp.k14s.io/original: '{"a": "hunter2"}'}}}`
	for _, operation := range []string{
		"{op: remove, path: /objects}", "{op: replace, path: /objects/0/stringData/a, value: b}", "{op: test, path: /objects, value: b}",
		"{op: copy, from: /objects/0/stringData, path: /metadata/labels}", "{op: remove, path: /objects/0/kind}, {op: remove, path: /objects/0/stringData}",
	} {
		requireDiscreet(t, "{type: jsonPatch, patches: ["+operation+"]}", nested)
	}
	requireDiscreet(t, "{type: jsonPatch, patches: [{op: remove, path: /metadata/annotations}]}", copied)
}

func TestKptsSecondPassRemembersWhatCameFromASecret(t *testing.T) {
	release := header + `mutations:
- {type: jsonPatch, target: {kind: ServiceAccount}, patches: [{op: test, path: /metadata/annotations/a, value: x, optional: true}]}
- {type: goTemplate, target: {kind: ServiceAccount}, from: {kind: Secret, name: s, path: p}}
`
	o := run(t, resourceList(release, "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: p}}", account, secret("stringData: {p: 'metadata: {annotations: {a: hunter2}}'}")))
	assert.Contains(t, o.stderr, "on a second run")
	assert.NotContains(t, o.stderr, marker)
}

func TestNothingFromASecretSourceIsShown(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: a, image: b, args: [c]}]}}"
	const then = ", {type: jsonPatch, target: {kind: Pod}, patches: [{op: test, path: /spec, value: x}]}"
	for kind, texts := range map[string][]string{
		"jsonPatch": {
			"[{op: hunter2, path: /a}]", "[{op: add, path: hunter2, value: 1}]", "[{op: remove, path: /hunter2}]", "[{hunter2: 1}]", "hunter2", "[*hunter2]",
			"[{op: add, path: /spec/containers/0/args/-, value: hunter2}]", `[{op: add, path: /a, value: "{{ .hunter2 }}"}]`,
		},
		"strategicMergePatch": {
			"hunter2", "{hunter2: 1, hunter2: 2}", "spec: {hunter2: 1}", "spec: {hostPID: hunter2}", "spec: {$patch: hunter2}",
			"spec: {containers: [{name: hunter2}]}", "spec: {containers: [{name: a, args: [hunter2]}]}", "spec: {containers: [hunter2]}",
		},
		"goTemplate":   {"{{ hunter2 }}", "{{ .hunter2 }}", "a: {{ .cluster.hunter2 }}", `{{ required "hunter2" .self.x }}`, "a: [hunter2", "metadata: {name: hunter2}"},
		"celTransform": {"hunter2", "hunter2 +", `"hunter2"`, "object.hunter2", `{"kind": "hunter2"}`, `{"metadata": {"labels": {"hunter2!": "a"}}}`},
	} {
		for _, text := range texts {
			mutation := "{type: " + kind + ", target: {kind: Pod}, from: {kind: Secret, name: s, path: p}}"
			for _, mutations := range []string{mutation, mutation + then} {
				requireDiscreet(t, mutations, pod, secret("stringData: {p: '"+text+"'}"))
			}
		}
	}
	requireDiscreet(t, "{type: strategicMergePatch, from: {kind: Secret, name: s, path: p}}", pod, secret("stringData: {p: '{kind: hunter2, a: b}'}"))
	requireDiscreet(t, "{type: goTemplate, from: {kind: Secret, name: s, path: p}}", secret("data: {p: hunter2}"))
}

func TestNoPasswordInAURLIsShown(t *testing.T) {
	for _, url := range []string{"https://me:hunter2@host/a", "postgres://me:a/hunter2@host", "redis://:hunter2@host", "https://host/a?token=hunter2"} {
		requireDiscreet(t, "{type: jsonPatch, patches: [{op: add, path: /automountServiceAccountToken, value: '"+url+"'}]}", account)
		requireDiscreet(t, "{type: jsonPatch, patches: [{op: add, path: /metadata/annotations/a, value: '"+url+"'}]}", account)
	}
	for _, url := range []string{"https://me:hunter2@host/a", "me:hunter2@host/a", "https://me:a/hunter2@host/a", "https://me:1/hunter2@host/a"} {
		release := header + "mutations: [{type: goTemplate, from: {kind: GitRepository, name: a, path: b}}]\n---\n" +
			"{apiVersion: a/v1, kind: GitRepository, metadata: {name: a}, spec: {url: '" + url + "'}}"
		run(t, account, "render", "-r", write(t, release)).require(t, 1, "GitRepository/a")
	}
}

func TestGatesDoNotShowAnImageFromASecret(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: a, image: a}, {name: b, image: redis}]}}"
	const mutations = "mutations: [{type: strategicMergePatch, target: {kind: Pod}, from: {kind: Secret, name: s, path: p}}]\n"
	input := pod + "\n---\n" + secret("stringData: {p: 'spec: {containers: [{name: a, image: hunter2}]}'}")
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if image, found := strings.CutPrefix(r.URL.Path, "/scans/"); found {
			respond(w, `{"SchemaVersion": 2, "ArtifactName": "`+image+`", "Results": [{"Vulnerabilities": [{"VulnerabilityID": "CVE-1", "Severity": "HIGH"}]}]}`)
		} else {
			respond(w, "404")
		}
	})
	for _, c := range []struct {
		security   string
		high, exit int
		says       string
	}{
		{"url: 'SERVER/scans/{{ .image }}', images: [hunt*]", 1, 0, "(withheld) is within the limits"},
		{"url: 'SERVER/scans/{{ .image }}'", 0, 3, "(withheld) has 1 high"},
		{"url: 'SERVER/scans/{{ .image }}', maxAge: 1h", 1, 4, "the report for (withheld) has no"},
		{"url: 'SERVER/scans/{{ .image }}-x'", 1, 4, "no report is for (withheld)"},
		{"url: 'SERVER/{{ .image }}'", 1, 4, "the report for (withheld) could not be read"},
		{"url: SERVER/scans/redis", 1, 4, "no report is for (withheld)"},
		{"url: SERVER/scans/redis, images: [nginx]", 1, 4, "the objects' images: (withheld), redis"},
	} {
		release := gated("{name: a, security: {cves: {high: "+strconv.Itoa(c.high)+"}, "+strings.ReplaceAll(c.security, "SERVER", server)+"}}") + mutations
		o := run(t, input, "gates", "-r", write(t, release), "-")
		o.require(t, c.exit, c.says)
		assert.NotContains(t, o.stdout, marker)
	}
}
