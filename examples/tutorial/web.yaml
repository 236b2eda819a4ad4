apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1 # per cluster
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: server
        image: shop/web:1.4
