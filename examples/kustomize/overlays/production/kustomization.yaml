namespace: production
resources: [../../base]
transformers: [release.yaml]
