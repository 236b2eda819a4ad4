apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1 # enough for a laptop
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: shop/web:1.4
        args: [--port=8080, --log-level=info]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  config.yaml: |
    # Read at start-up.
    region: local
    workers: 4
