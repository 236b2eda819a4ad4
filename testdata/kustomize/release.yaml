apiVersion: core.convoy.kumodo.io/v1alpha1
kind: Release
metadata:
  name: storefront
  namespace: retail
  labels: {team: checkout}
  annotations:
    config.kubernetes.io/function: |
      exec: {path: release-fn}
spec:
  clusterRef: {name: prod-north}
  syncPolicy: {automatic: true}
mutations:
- type: celTransform
  target: {group: apps, version: v1, kind: Deployment}
  from: {kind: ConfigMap, name: "{{ .cluster.name }}-overlays", path: stamp.cel}
- type: jsonPatch
  target: {group: apps, version: v1, kind: Deployment, name: web}
  patches:
  - {op: replace, path: /spec/replicas, value: 3}
  - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--region={{ .cluster.region }}"}
- type: strategicMergePatch
  target: {group: apps, version: v1, kind: Deployment}
  inline:
  - |
    spec:
      template:
        spec:
          containers:
          - name: app
            resources:
              limits: {memory: 512Mi}
- type: goTemplate
  target: {group: "", version: v1, kind: Service}
  inline:
  - |
    metadata:
      annotations:
        example.com/host: "{{ .object.metadata.name }}.{{ .cluster.region }}.example.com"
        example.com/seen: "{{ index .self.labels "team" }}"
- type: syncWave
  target: {group: apps, version: v1, kind: Deployment}
  waveStrategy: {wave: 2, strategy: waitForHealthyWithTimeout, timeout: 5m}
