# The objects that the recipes in docs/recipes.md are tested on.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      volumes:
      - {name: config, configMap: {name: web}}
      containers:
      - name: app
        image: ghcr.io/shop/web:1.4
        args:
        - --port=8080
        - --log-level=info
      tolerations:
      - {key: spot, operator: Exists}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
spec:
  schedule: "@daily"
  jobTemplate:
    spec:
      template:
        spec:
          containers:
          - name: dump
            image: postgres:17
            envFrom:
            - configMapRef: {name: backup}
          restartPolicy: Never
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  config.yaml: |
    server:
      port: 8080
      workers: 4 # one for each core
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: backup
data:
  BUCKET: shop-dumps
  dump.ini: |
    [dump]
    jobs = 2
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: monitoring.coreos.com/v1alpha1
kind: AlertmanagerConfig
metadata:
  name: shop
spec:
  receivers:
  - name: chat
    webhookConfigs:
    - url: https://chat.example.com/hook
