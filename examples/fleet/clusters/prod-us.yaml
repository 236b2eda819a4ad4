apiVersion: release-fn.dev/v1alpha1
kind: Cluster
metadata:
  name: prod-us
  labels: {stage: production}
spec:
  values:
    replicas: 6
    gpu: true
    registry: us.mirror.example.com
