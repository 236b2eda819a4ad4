apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata: {name: shop}
spec:
  source:
    git: {uri: https://git.example.com/shop.git}
    contextDir: manifests/prod
  deploy:
    argocd-update: {cluster: https://argocd.example.com, application: storefront}
