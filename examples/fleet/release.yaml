apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata: {name: shop}
spec:
  values: # the defaults, which a Cluster may override
    replicas: 2
    nodes: {pool: general}
    gpu: false
mutations:
- extend: standards
  from: {kind: File, path: standards.yaml}
  with: {team: shop}
- name: size
  type: strategicMergePatch
  target: {kind: Deployment}
  template: true
  inline:
  - |
    spec:
      replicas: {{ .values.replicas }}
      template:
        spec:
          nodeSelector: {{ toJson .values.nodes }}
- name: gpu
  if: values.gpu
  type: strategicMergePatch
  at: containers
  inline:
  - '{name: app, resources: {limits: {nvidia.com/gpu: 1}}}'
