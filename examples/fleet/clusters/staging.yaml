apiVersion: release-fn.dev/v1alpha1
kind: Cluster
metadata:
  name: staging
  labels: {stage: staging}
spec:
  values:
    replicas: 1
