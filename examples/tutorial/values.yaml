apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata: {name: shop}
spec:
  values: {replicas: 2}
mutations:
- name: scale
  type: strategicMergePatch
  target: {kind: Deployment, name: web}
  template: true
  inline:
  - |
    spec:
      replicas: {{ .values.replicas }}
