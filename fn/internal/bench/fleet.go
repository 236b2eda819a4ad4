//go:build unix

package main

import (
	"fmt"
	"strings"
)

const service = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: svc-%[1]d
  namespace: shop
  labels:
    app: svc-%[1]d
spec:
  replicas: 1
  selector:
    matchLabels:
      app: svc-%[1]d
  template:
    metadata:
      labels:
        app: svc-%[1]d
    spec:
      serviceAccountName: svc-%[1]d
      containers:
      - name: app
        image: example.com/shop/svc-%[1]d:1.4.2
        args:
        - --port=8080
        env:
        - name: MODE
          value: production
        ports:
        - containerPort: 8080
      - name: proxy
        image: example.com/shop/proxy:2.0.1
---
apiVersion: v1
kind: Service
metadata:
  name: svc-%[1]d
  namespace: shop
spec:
  selector:
    app: svc-%[1]d
  ports:
  - port: 80
    targetPort: 8080
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: svc-%[1]d
  namespace: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: svc-%[1]d
  namespace: shop
data:
  config.yaml: |
    server:
      port: 8080
      workers: 4
    upstream: svc-%[1]d.shop.svc
`

// The mutations that the tables combine.
const (
	mergeLimits = `- type: strategicMergePatch
  target: {kind: Deployment}
  inline:
  - |
    spec: {template: {spec: {containers: [{name: app, resources: {limits: {memory: 512Mi}}}]}}}
`
	patchTwice = `- type: jsonPatch
  target: {kind: Deployment}
  patches:
  - {op: replace, path: /spec/replicas, value: 3}
  - {op: add, path: /spec/template/spec/containers/0/args/-, value: --verbose, ifAbsent: true}
`
	templateHost = `- type: goTemplate
  target: {kind: Service}
  inline:
  - |
    metadata:
      annotations:
        host: {{ .object.metadata.name }}.{{ .cluster.region }}.example.com
`
	celLabel = `- type: celTransform
  target: {kind: Deployment}
  inline:
  - '{"metadata": {"labels": {"release": self.name + "-" + object.metadata.name}}}'
`
	wave = `- type: syncWave
  target: {kind: Deployment}
  waveStrategy: {wave: 2}
`
	two  = mergeLimits + patchTwice
	five = two + templateHost + celLabel + wave
)

// repeat formats a text with each number below n, and joins the results.
func repeat(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

// fleet returns a stream of objects, four to a service.
func fleet(objects int) string { return repeat(objects/4, service, "---\n") }

func release(mutations string) string {
	return `apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata: {name: shop}
spec:
  cluster: {name: prod, metadata: {region: eu}}
mutations:
` + mutations
}

// namedPatches returns n mutations that each scale one Deployment.
func namedPatches(n int) string {
	return repeat(n, "- {type: strategicMergePatch, target: {kind: Deployment, name: svc-%d}, inline: ['spec: {replicas: 3}']}\n", "")
}

func indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
}

func documents(stream string) []string {
	return strings.Split(strings.ReplaceAll(strings.TrimPrefix(stream, "---\n"), "\n---\n", "\n\x00"), "\x00")
}

func resourceList(stream, config string) string {
	var list strings.Builder
	list.WriteString("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n")
	for _, doc := range documents(stream) {
		list.WriteString("-" + indent(doc)[1:])
	}
	return list.String() + "functionConfig:\n" + indent(config)
}

// transformer makes a Release's text call a program under kustomize.
func transformer(release, program string) string {
	return strings.Replace(release, "{name: shop}", "{name: shop, annotations: {config.kubernetes.io/function: 'exec: {path: "+program+"}'}}", 1)
}
