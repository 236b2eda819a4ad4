apiVersion: release-fn.dev/v1alpha1
kind: Cluster
metadata: {name: staging}
---
apiVersion: release-fn.dev/v1alpha1
kind: Cluster
metadata: {name: production}
spec:
  values: {replicas: 6}
