namespace: staging
resources: [../../base]
transformers: [release.yaml]
