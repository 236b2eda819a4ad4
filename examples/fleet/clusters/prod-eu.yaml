apiVersion: release-fn.dev/v1alpha1
kind: Cluster
metadata:
  name: prod-eu
  labels: {stage: production}
spec:
  values:
    replicas: 6
    nodes: {kubernetes.io/arch: arm64}
