apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata: {name: shop}
mutations:
- name: memory
  type: strategicMergePatch
  at: containers
  inline:
  - |
    name: server
    resources:
      limits: {memory: 512mb}
