apiVersion: core.convoy.kumodo.io/v1alpha1
kind: Cluster
metadata:
  name: prod-north
  annotations: {config.kubernetes.io/local-config: "true"}
spec:
  metadata: {region: eu-north-1}
