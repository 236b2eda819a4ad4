apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata: {name: shop}
spec:
  cluster: {name: prod-eu, metadata: {region: eu-west-1}}
mutations:
- name: scale
  type: strategicMergePatch
  target: {kind: Deployment, name: web}
  inline:
  - |
    spec: {replicas: 3}
- name: mirror
  type: celTransform
  at: containers
  inline:
  - '{"image": "mirror.example.com/" + item.image}'
- name: configure
  type: jsonPatch
  target: {kind: ConfigMap, name: web}
  patches:
  - {op: replace, path: /data/config.yaml/region, value: "{{ .cluster.region }}"}
