# Mount this at /home/argocd/cmp-server/config/plugin.yaml in a sidecar of the
# repo-server that has sh and release-fn.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: release-fn
spec:
  discover:
    fileName: ./release.yaml
  generate:
    command: [sh, -c]
    args:
    - release-fn render -r release.yaml --cluster "${ARGOCD_ENV_CLUSTER:-}" manifests
