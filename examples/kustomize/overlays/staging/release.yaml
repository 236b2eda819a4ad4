# kustomize build --enable-alpha-plugins --enable-exec .
# Without --enable-exec, kustomize skips this function in silence.
apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata:
  name: staging
  annotations:
    config.kubernetes.io/function: |
      exec: {path: release-fn}
mutations:
- type: strategicMergePatch
  at: containers
  target: {kind: Deployment, name: web}
  inline:
  - '{name: app, args: [$patch: flags, --log-level=debug]}'
