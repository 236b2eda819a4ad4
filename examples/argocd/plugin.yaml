# Mount this at /home/argocd/cmp-server/config/plugin.yaml in a sidecar of the
# repo-server that has sh and release-fn. It has no discovery, so it renders only
# an Application that names it:
#
#   plugin:
#     name: release-fn
#     parameters:
#     - {name: cluster, string: production}
#     - {name: set, array: [replicas=7]}
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: release-fn
spec:
  parameters:
    static:
    - name: cluster
      title: The Cluster to render for, in place of the Release's own
    - name: set
      title: Values to override, each as KEY=VALUE
      collectionType: array # Argo CD would change the keys of a map
  generate:
    command: [sh, -c]
    args:
    - |
      set -- --cluster "${PARAM_CLUSTER:-${ARGOCD_ENV_CLUSTER:-}}"
      i=0
      while setting=$(printenv "PARAM_SET_$i"); do
        set -- "$@" --set "$setting"
        i=$((i + 1))
      done
      exec release-fn render -r release.yaml "$@" manifests
