namePrefix: north-
namespace: retail
resources: [manifests.yaml, cluster.yaml]
configMapGenerator:
- name: prod-north-overlays
  files: [stamp.cel]
  options:
    annotations: {config.kubernetes.io/local-config: "true"}
transformers: [release.yaml]
