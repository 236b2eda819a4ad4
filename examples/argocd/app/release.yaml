apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata: {name: shop}
spec:
  clusterRef: {name: staging} # unless the Application gives the parameter cluster
  waveAnnotations: [argocd]
mutations:
- type: jsonPatch
  target: {kind: Deployment}
  patches:
  - {op: replace, path: /spec/replicas, value: "{{ .cluster.replicas }}"}
- type: syncWave
  target: {kind: Deployment}
  waveStrategy: {wave: 1}
---
apiVersion: release-fn.dev/v1alpha1
kind: Cluster
metadata: {name: staging}
spec:
  metadata: {replicas: 2}
---
apiVersion: release-fn.dev/v1alpha1
kind: Cluster
metadata: {name: production}
spec:
  metadata: {replicas: 5}
