apiVersion: release-fn.dev/v1alpha1
kind: MutationSet
metadata: {name: standards}
spec:
  values:
    team: unknown
    registry: mirror.example.com
mutations:
- name: owner
  type: jsonPatch
  patches:
  - {op: add, path: /metadata/labels/team, value: "{{ .values.team }}"}
- name: mirror
  type: celTransform
  at: images
  inline: ['{"registry": values.registry}']
