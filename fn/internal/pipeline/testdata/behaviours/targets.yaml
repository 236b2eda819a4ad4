- name: a literal dot is no wildcard
  mutations: [{type: syncWave, target: {name: w.b}, waveStrategy: {wave: 1}}]
  error: "matches no object; the nearest: Pod/prod/web"
- name: a pattern must match in full
  mutations: [{type: syncWave, target: {name: "we|night.*"}, waveStrategy: {wave: 1}}]
  want:
    Pod/web/metadata/annotations/convoy.kumodo.io~1sync-wave: (absent)
    CronJob/nightly/metadata/annotations: {convoy.kumodo.io/sync-wave: "1"}
- name: core is the core group alone
  mutations: [{type: goTemplate, target: {group: core}, inline: "metadata: {labels: {a: b}}"}]
  want: {Pod/web/metadata/labels/a: b, Deployment/api/metadata/labels: (absent)}
- name: an earlier name matches
  mutations: [{type: goTemplate, target: {name: old-web}, inline: "metadata: {labels: {a: b}}"}]
  want: {Pod/web/metadata/labels/a: b}
- name: a selector sees what the last mutation left
  mutations:
  - {type: goTemplate, target: {name: api}, inline: "metadata: {labels: {tier: back}}"}
  - {type: goTemplate, target: {labelSelector: "tier in (back),!legacy"}, inline: "spec: {paused: true}"}
  want: {Deployment/api/spec/paused: true, Pod/web/spec/paused: (absent)}
- name: a later target finds a renamed object
  mutations:
  - {type: jsonPatch, target: {name: api}, patches: [{op: replace, path: /metadata/name, value: api2}]}
  - {type: goTemplate, target: {name: api2}, inline: "spec: {paused: true}"}
  want: {Deployment/api2/spec/paused: true}
- name: optional and a false condition are no error
  mutations:
  - {type: goTemplate, optional: true, target: {name: gone}, inline: "spec: {paused: true}"}
  - {type: goTemplate, target: {name: api, when: 'cluster.region == "us"'}, inline: "spec: {paused: true}"}
  want: {Deployment/api/spec/paused: (absent)}
- name: exclude takes targets and conditions
  mutations:
  - type: goTemplate
    target: {exclude: [{kind: Pod}, {kind: Deployment, when: object.spec.replicas == 1}]}
    inline: "metadata: {labels: {a: b}}"
  want: {Pod/web/metadata/labels/a: (absent), Deployment/api/metadata/labels: (absent), Router/edge/metadata/labels/a: b}
- name: a misspelt exclusion is pointed out
  mutations: [{type: syncWave, target: {exclude: [{name: nighty}]}, waveStrategy: {wave: 1}}]
  error: did you mean "nightly"?
- name: local config needs its literal name
  mutations: [{type: syncWave, target: {name: "loc.*"}, waveStrategy: {wave: 1}}]
  error: ConfigMap/local (local config, which only its literal name targets)
- name: replacing the annotations leaves an object local
  mutations: [{type: jsonPatch, target: {name: local}, patches: [{op: add, path: /metadata/annotations, value: {a: b}}]}]
  want: {ConfigMap/local: (absent)}
- name: host annotations are invisible and survive
  mutations:
  - {type: celTransform, target: {kind: Pod}, inline: '{"metadata": {"annotations": null, "labels": {"seen": string(has(object.metadata.annotations))}}}'}
  want:
    Pod/web/metadata/labels/seen: "false"
    Pod/web/metadata/annotations: {internal.config.kubernetes.io/previousNames: old-web}
- name: the members of a list are objects
  input: |
    apiVersion: v1
    kind: List
    items:
    - &first {apiVersion: v1, kind: Namespace, metadata: {name: a}}
    - {<<: *first, metadata: {name: b}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: c}}
  mutations:
  - {type: strategicMergePatch, target: {name: a}, inline: "$patch: delete"}
  want: {List//items/0: {apiVersion: v1, kind: Namespace, metadata: {name: b}}}
- name: another project's Cluster is an object like any other
  input: "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db}}"
  mutations: [{type: goTemplate, inline: "spec: {instances: 3}"}]
  want: {Cluster/db/spec/instances: 3}
- name: at containers reaches every kind
  mutations: [{type: celTransform, at: containers, inline: '{"image": "m/" + item.image}'}]
  want:
    Pod/web/spec/initContainers/0/image: m/init:1
    CronJob/nightly/spec/jobTemplate/spec/template/spec/containers/0/image: m/job:1
    Router/edge/spec/workers/0/template/spec/containers/1/image: m/helper:1
- name: at podSpec starts paths there
  mutations: [{type: jsonPatch, at: podSpec, patches: [{op: add, path: /securityContext/runAsUser, value: "{{ .cluster.count }}", createParents: true}]}]
  want: {Deployment/api/spec/template/spec/securityContext/runAsUser: 3, Pod/web/spec/securityContext/runAsUser: 3}
- name: a condition chooses containers
  mutations: [{type: strategicMergePatch, at: containers, target: {when: 'item.name == "proxy"'}, inline: "$patch: delete"}]
  want: {Pod/web/spec/containers/1: (absent), Pod/web/spec/containers/0/name: app}
- name: a name in a patch chooses its container
  mutations: [{type: strategicMergePatch, at: containers, inline: "{name: app, tty: true}"}]
  want: {"Pod/web/spec/containers/[name=app]/tty": true, "Pod/web/spec/containers/[name=proxy]/tty": (absent)}
- name: and is an error if no container has it
  mutations: [{type: strategicMergePatch, at: containers, inline: "{name: ap, tty: true}"}]
  error: that has a container, with the name in the patch
- name: an object with no pod spec does not match
  mutations: [{type: goTemplate, at: podSpec, target: {kind: ConfigMap}, inline: "hostname: a"}]
  error: matches no object that has a pod spec
- name: a fault in a container has its whole path
  mutations: [{name: trim, type: jsonPatch, at: containers, target: {kind: Pod}, patches: [{op: remove, path: /args}]}]
  error: "mutations[0] (trim): Pod/prod/web: /spec/initContainers/[name=init]/args: not found"
- name: a message that repeats is counted
  mutations: [{type: jsonPatch, patches: [{op: remove, path: /nothing}]}]
  error: (and 3 more like this)
