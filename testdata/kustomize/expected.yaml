apiVersion: v1
kind: Service
metadata:
  annotations:
    example.com/host: north-web.eu-north-1.example.com
    example.com/seen: checkout
  name: north-web
  namespace: retail
spec:
  ports:
  - port: 80
    targetPort: 8080
  selector:
    app: web
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    convoy.kumodo.io/sync-strategy: waitForHealthyWithTimeout
    convoy.kumodo.io/sync-timeout: 5m
    convoy.kumodo.io/sync-wave: "2"
    example.com/region: eu-north-1
  labels:
    example.com/release: storefront
  name: north-web
  namespace: retail
spec:
  replicas: 3
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - args:
        - --port=8080
        - --region=eu-north-1
        image: shop/web:1.4
        name: app
        resources:
          limits:
            memory: 512Mi
