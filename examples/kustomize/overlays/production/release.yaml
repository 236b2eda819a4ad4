# kustomize build --enable-alpha-plugins .
# The image is the one that `make image` builds.
apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata:
  name: production
  annotations:
    config.kubernetes.io/function: |
      container: {image: localhost/release-fn:dev}
mutations:
- type: jsonPatch
  target: {kind: Deployment, name: web}
  patches:
  - {op: replace, path: /spec/replicas, value: 5}
