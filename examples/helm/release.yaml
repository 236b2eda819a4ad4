apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata: {name: shop}
mutations:
- name: what the chart has no value for
  type: strategicMergePatch
  at: podSpec
  inline:
  - 'priorityClassName: critical'
