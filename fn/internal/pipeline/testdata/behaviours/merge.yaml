- name: documents choose their own objects
  mutations:
  - type: strategicMergePatch
    inline: |
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {replicas: 2}}
      ---
      {kind: CronJob, spec: {suspend: true}}
  want: {Deployment/api/spec/replicas: 2, CronJob/nightly/spec/suspend: true, Pod/web/spec/suspend: (absent)}
- name: and each must find one, in a template too
  mutations:
  - type: strategicMergePatch
    template: true
    inline: |
      {kind: Deployment, spec: {replicas: {{ .cluster.count }} }}
      ---
      {kind: CronJob, metadata: {name: nighty}, spec: {suspend: true}}
  error: "{kind: CronJob, name: nighty} matches no object; the nearest: CronJob/nightly"
- name: a template over the object chooses by its output
  mutations: [{type: strategicMergePatch, template: true, inline: "{kind: CronJob, metadata: {labels: {a: {{ .object.metadata.name }} }}}"}]
  want: {CronJob/nightly/metadata/labels/a: nightly, Pod/web/metadata/labels/a: (absent)}
- name: with a target the header is ignored
  mutations: [{type: strategicMergePatch, target: {name: api}, inline: "{kind: Any, metadata: {name: any}, spec: {replicas: 2}}"}]
  want: {Deployment/api/spec/replicas: 2}
- name: a patch that only sets the namespace says that it cannot
  mutations: [{type: strategicMergePatch, target: {name: api}, inline: "metadata: {namespace: a}"}]
  error: set those with a jsonPatch
- name: our own actions need template to be set
  mutations: [{type: strategicMergePatch, inline: "a: '{{ .cluster.region }}'"}]
  error: "set template: true"
- name: setting an alternative removes the other
  mutations:
  - type: strategicMergePatch
    inline: |
      kind: Pod
      spec:
        volumes: [{name: data, configMap: {name: conf}}]
        containers:
        - {name: app, env: [{name: TOKEN, value: t}], livenessProbe: {tcpSocket: {port: 81}}}
      ---
      {kind: Deployment, spec: {strategy: {type: Recreate}}}
  want:
    Pod/web/spec/volumes: [{name: data, configMap: {name: conf}}]
    Pod/web/spec/containers/0/env/1: {name: TOKEN, value: t}
    Pod/web/spec/containers/0/livenessProbe: {tcpSocket: {port: 81}, periodSeconds: 5}
    Deployment/api/spec/strategy: {type: Recreate}
- name: one of two ports is deleted
  mutations: [{type: strategicMergePatch, inline: "{kind: Pod, spec: {containers: [{name: app, ports: [{containerPort: 53, protocol: UDP, $patch: delete}]}]}}"}]
  want: {Pod/web/spec/containers/0/ports: [{containerPort: 53}]}
- name: new env entries follow what they use, through each other
  mutations:
  - type: strategicMergePatch
    at: containers
    target: {kind: Pod}
    inline: "{name: app, env: [{name: B, value: $(A)}, {name: A, value: $(ZONE)}, {name: C, value: $$(TOKEN)}]}"
  want: {Pod/web/spec/containers/0/env/0/name: C, Pod/web/spec/containers/0/env/2/name: A, Pod/web/spec/containers/0/env/3/name: B}
- name: flags merge by name, in either spelling
  mutations: [{type: strategicMergePatch, at: containers, target: {kind: Pod}, inline: "{name: app, args: [{$patch: flags}, --new, --port=81, --level, debug]}"}]
  want: {Pod/web/spec/containers/0/args: [serve, --level, debug, --port=81, --config=/etc/a, --new]}
- name: append adds what is not there yet
  mutations: [{type: strategicMergePatch, at: podSpec, target: {kind: Pod}, inline: "tolerations: [{$patch: append}, {key: arm}, {key: spot, operator: Exists}]"}]
  want: {Pod/web/spec/tolerations: [{key: spot, operator: Exists}, {key: arm}]}
- name: an element without its key is an error
  mutations: [{type: strategicMergePatch, inline: "{kind: Pod, spec: {containers: [{image: a}]}}"}]
  error: '/spec/containers/0: this list is merged by "name"'
- name: a list with no known key shows both ways out
  mutations: [{type: strategicMergePatch, inline: "{kind: Router, spec: {routes: [{id: a, weight: 5}]}}"}]
  error: 'add {group: "example.com", kind: Router, path: "/spec/routes", keys: [id]} to spec.mergeKeys, or give the CRD in spec.schemas; to replace it, add the element `- $patch: replace`'
- name: mergeKeys reach lists within lists
  spec:
    mergeKeys: [{kind: Router, path: /spec/routes, keys: [id]}, {group: example.com, kind: Router, path: /spec/routes/*/backends, keys: [host]}]
  mutations: [{type: strategicMergePatch, inline: "{kind: Router, spec: {routes: [{id: a, backends: [{host: z}]}]}}"}]
  want: {Router/edge/spec/routes: [{id: a, weight: 1, backends: [{host: z}, {host: x}]}, {id: b, weight: 2}]}
- name: a CRD's keys have their defaults
  input: &listeners |
    apiVersion: example.com/v1
    kind: Router
    metadata: {name: edge}
    spec:
      routes: [{id: a, zone: b, weight: 1}, {id: a, weight: 2}]
  support: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: routers.example.com}
    spec:
      group: example.com
      names: {kind: Router}
      versions:
      - name: v1
        schema:
          openAPIV3Schema:
            properties:
              spec:
                properties:
                  routes:
                    type: array
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys: [id, zone]
                    items: {properties: {zone: {default: main}}}
  mutations: [{type: strategicMergePatch, inline: "spec: {routes: [{id: a, zone: main, weight: 9}]}"}]
  want: {Router/edge/spec/routes: [{id: a, zone: b, weight: 1}, {id: a, zone: main, weight: 9}]}
- name: a schema source must hold schemas
  spec: {schemas: [{kind: ConfigMap, name: local, path: prod.yaml}]}
  input: *listeners
  support: "{apiVersion: v1, kind: ConfigMap, metadata: {name: local}, data: {prod.yaml: 'a: b'}}"
  error: this holds no CRD
