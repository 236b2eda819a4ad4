apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata:
  name: shop
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  cluster: {name: prod-eu, metadata: {region: eu-west-1}}
# kpt renders in place, so each mutation must change nothing when it is run again.
mutations:
- type: jsonPatch
  target: {kind: Deployment, name: web}
  patches:
  - {op: replace, path: /spec/replicas, value: 3}
  - op: add
    path: /spec/template/spec/containers/[name=app]/args/-
    value: --region={{ .cluster.region }}
    ifAbsent: true
- type: goTemplate
  target: {kind: Service}
  inline:
  - |
    metadata:
      annotations:
        example.com/host: {{ .object.metadata.name }}.{{ .cluster.region }}.example.com
