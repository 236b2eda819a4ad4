apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: prod
  labels: {tier: front}
  annotations:
    internal.config.kubernetes.io/previousNames: old-web
spec:
  initContainers:
  - {name: init, image: init:1}
  containers:
  - name: app
    image: app:1
    args: [serve, --level=info, --port, "80", --config=/etc/a]
    env:
    - {name: ZONE, value: north}
    - name: TOKEN
      valueFrom: {secretKeyRef: {name: s, key: k}}
    ports:
    - {containerPort: 53}
    - {containerPort: 53, protocol: UDP}
    livenessProbe: {httpGet: {port: 80}, periodSeconds: 5}
  - {name: proxy, image: proxy:1}
  tolerations:
  - {key: spot, operator: Exists}
  volumes:
  - {name: data, emptyDir: {}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  jobTemplate:
    spec:
      template:
        spec:
          containers:
          - {name: job, image: job:1}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 1
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}
  template:
    spec:
      containers:
      - {name: app, image: api:1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: conf}
data:
  plain: just text
  app.yaml: |
    # settings
    server:
        port: 80 # public
  app.json: '{"a": {"b": 1}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: local
  annotations: {config.kubernetes.io/local-config: "true"}
data:
  prod.yaml: "spec: {replicas: 7}"
  ops.json: '[{"op": "add", "path": "/spec/paused", "value": true}]'
---
apiVersion: v1
kind: Secret
metadata: {name: keys}
data:
  password: aHVudGVyMg==
stringData:
  config.yaml: "hunter2-key: hunter2"
  good.yaml: "metadata: {annotations: {token: hunter2}}"
  mistyped.yaml: "spec: {replicas: hunter2}"
  broken.yaml: "a: *hunter2"
  broken.cel: "hunter2 +"
  ops.yaml: "[{op: remove, path: /hunter2}]"
---
apiVersion: example.com/v1
kind: Router
metadata: {name: edge}
spec:
  routes:
  - {id: a, weight: 1, backends: [{host: x}]}
  - {id: b, weight: 2}
  hosts: [a.example]
  workers:
  - template:
      spec:
        containers:
        - {name: worker, image: worker:1}
        - {name: helper, image: helper:1}
