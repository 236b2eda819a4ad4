apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata: {name: shop}
mutations:
- name: scale
  type: strategicMergePatch
  target: {kind: Deployment, name: web}
  inline:
  - |
    spec: {replicas: 3}
