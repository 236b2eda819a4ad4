apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    annotations:
      internal.config.kubernetes.io/path: web.yaml
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - name: app
          image: shop/web:1.4
          args: [--port=8080]
- apiVersion: v1
  kind: Service
  metadata:
    name: web
  spec:
    selector: {app: web}
    ports:
    - port: 80
      targetPort: 8080
- apiVersion: core.convoy.kumodo.io/v1alpha1
  kind: Cluster
  metadata: {name: prod-north, namespace: retail}
  spec:
    metadata: {region: eu-north-1}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: prod-north-overlays, namespace: retail}
  data:
    stamp.cel: |
      {"metadata": {"labels": {"example.com/release": self.name},
                    "annotations": {"example.com/region": cluster.region}}}
functionConfig:
  apiVersion: core.convoy.kumodo.io/v1alpha1
  kind: Release
  metadata:
    name: storefront
    namespace: retail
    labels: {team: checkout}
  spec:
    clusterRef: {name: prod-north}
    syncPolicy: {automatic: true}
  mutations:
  - type: celTransform
    target: {group: apps, version: v1, kind: Deployment}
    from: {kind: ConfigMap, name: "{{ .cluster.name }}-overlays", path: stamp.cel}
  - type: jsonPatch
    target: {group: apps, version: v1, kind: Deployment, name: web}
    patches:
    - {op: replace, path: /spec/replicas, value: 3}
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--region={{ .cluster.region }}"}
  - type: strategicMergePatch
    target: {group: apps, version: v1, kind: Deployment}
    inline:
    - |
      spec:
        template:
          spec:
            containers:
            - name: app
              resources:
                limits: {memory: 512Mi}
  - type: goTemplate
    target: {group: "", version: v1, kind: Service}
    inline:
    - |
      metadata:
        annotations:
          example.com/host: "{{ .object.metadata.name }}.{{ .cluster.region }}.example.com"
          example.com/seen: "{{ index .self.labels "team" }}"
  - type: syncWave
    target: {group: apps, version: v1, kind: Deployment}
    waveStrategy: {wave: 2, strategy: waitForHealthyWithTimeout, timeout: 5m}
results:
- {message: from an earlier function, severity: info}
