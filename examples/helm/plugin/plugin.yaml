# A post-renderer for Helm 4: helm plugin install examples/helm/plugin
apiVersion: v1
name: release-fn
version: 0.1.0
type: postrenderer/v1
runtime: subprocess
runtimeConfig:
  platformCommand:
  - command: release-fn
    args: [render]
