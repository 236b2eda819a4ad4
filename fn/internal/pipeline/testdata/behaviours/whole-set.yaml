- name: a created object is seen by later mutations
  mutations:
  - {type: create, inline: ['{apiVersion: v1, kind: ConfigMap, metadata: {name: new}}']}
  - {type: strategicMergePatch, target: {name: new}, inline: ['data: {a: b}']}
  want: {ConfigMap/new/data: {a: b}}
- name: it takes its match's namespace, unless its kind has none
  mutations:
  - type: create
    target: {kind: Pod}
    inline: ['{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}', '{apiVersion: v1, kind: Namespace, metadata: {name: a}}']
  want: {ServiceAccount/a/metadata/namespace: prod, Namespace/a/metadata: {name: a}}
- name: printed values take the types of the created kind, and stay text
  mutations:
  - type: create
    template: true
    inline:
    - |
      {apiVersion: v1, kind: ConfigMap, metadata: {name: new}}
      ---
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata:
        name: a
        annotations:
          count: {{ .cluster.count }}
          text: {{ .cluster.hostile }}
      spec:
        minAvailable: {{ .cluster.count }}
  want:
    ConfigMap/new/kind: ConfigMap
    PodDisruptionBudget/a/spec/minAvailable: 3
    PodDisruptionBudget/a/metadata/annotations: {count: "3", text: "x\"\ninjected: 'y' # z"}
- name: two matches that create one identity
  mutations: [{type: create, target: {kind: Deployment|CronJob}, inline: ['{apiVersion: v1, kind: ConfigMap, metadata: {name: new}}']}]
  error: "ConfigMap/new cannot be created, since mutations[0] (create) has created one"
- name: ifExists keep
  mutations: [{type: create, ifExists: keep, inline: ['{apiVersion: v1, kind: ConfigMap, metadata: {name: conf}}']}]
  want: {ConfigMap/conf/data/plain: just text}
- name: ifExists replace
  mutations: [{type: create, ifExists: replace, inline: ['{apiVersion: v1, kind: ConfigMap, metadata: {name: conf}, data: {a: b}}']}]
  want: {ConfigMap/conf/data: {a: b}}
- name: a deleted object's identity is free
  mutations:
  - {type: strategicMergePatch, target: {name: conf}, inline: ['$patch: delete']}
  - {type: create, inline: ['{apiVersion: v1, kind: ConfigMap, metadata: {name: conf}, data: {a: b}}']}
  want: {ConfigMap/conf/data: {a: b}}
- name: a created object needs an identity
  mutations: [{type: create, inline: ['{kind: ConfigMap, metadata: {name: new}}']}]
  error: needs apiVersion, kind and metadata.name
- name: a created object is checked
  mutations: [{type: create, inline: ['{apiVersion: v1, kind: ConfigMap, metadata: {name: new}, date: {}}']}]
  error: 'did you mean "data"'
- name: an assertion names the part that fails
  mutations: [{type: assert, at: containers, target: {kind: Pod}, inline: ['item.name != "proxy"']}]
  error: '[name=proxy]'
- name: an assertion must be a condition
  mutations: [{type: assert, inline: ['object.kind']}]
  error: not true or false
- name: objects lists what earlier mutations left
  mutations:
  - {type: strategicMergePatch, target: {name: conf}, inline: ['$patch: delete']}
  - {type: celTransform, target: {name: edge}, inline: ['{"found": objects("ConfigMap").map(o, o.metadata.name)}']}
  want: {Router/edge/found: [local]}
- name: a missing object is an error that suggests the nearest
  mutations: [{type: goTemplate, target: {name: edge}, inline: ['a: {{ (lookup "ConfigMap" "cnof").data.plain }}']}]
  error: 'lookup finds no ConfigMap/cnof; did you mean "conf"?'
- name: what a lookup takes from a Secret is withheld where it is copied
  mutations: [{type: celTransform, target: {name: api}, inline: ['{"spec": {"replicas": lookup("Secret", "keys").stringData["config.yaml"]}}']}]
  error: (withheld)
- name: and where it is copied on from there
  mutations:
  - {type: celTransform, target: {name: edge}, inline: ['{"a": lookup("Secret", "keys").stringData["config.yaml"]}']}
  - {type: celTransform, target: {name: api}, inline: ['{"spec": {"replicas": lookup("Router", "edge").a}}']}
  error: (withheld)
- name: and in the name of a created object
  mutations:
  - {type: create, template: true, inline: ["apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ index (lookup \"Secret\" \"keys\").stringData \"broken.cel\" }}\ndate: 1"]}
  error: (withheld)
- name: the hash follows the config that a pod uses, and no other
  input: |
    {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, envFrom: [{configMapRef: {name: used}}]}]}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: used}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: other}}
  mutations:
  - {type: celTransform, target: {kind: Pod}, inline: ['{"metadata": {"annotations": {"hash": configHash(object)}}}']}
  - {type: strategicMergePatch, target: {name: other}, inline: ['data: {a: b}']}
  - {type: assert, target: {kind: Pod}, inline: ['object.metadata.annotations.hash == configHash(object)']}
  - {type: strategicMergePatch, target: {name: used}, inline: ['data: {a: b}']}
  - {type: assert, name: after the change, target: {kind: Pod}, inline: ['object.metadata.annotations.hash == configHash(object)']}
  error: "mutations[4] (after the change)"
- name: a rename onto another's identity
  mutations: [{type: jsonPatch, target: {name: conf}, patches: [{op: replace, path: /metadata/name, value: local}]}]
  error: the object becomes ConfigMap/local, and so does another
- name: a namespace passes over cluster-scoped kinds, and subjects follow
  input: &bound |
    {apiVersion: v1, kind: ServiceAccount, metadata: {name: a, namespace: old}}
    ---
    {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a}, subjects: [{kind: ServiceAccount, name: a, namespace: old}]}
  mutations: [{type: strategicMergePatch, target: {name: a}, inline: ['metadata: {labels: {a: b}}']}, {type: jsonPatch, patches: [{op: add, path: /metadata/namespace, value: new}]}]
  want: {ClusterRoleBinding/a/metadata/namespace: (absent), ClusterRoleBinding/a/subjects/0/namespace: new}
- name: unless following is off
  input: *bound
  spec: {followReferences: false, allow: [broken]}
  mutations: [{type: jsonPatch, patches: [{op: add, path: /metadata/namespace, value: new}]}]
  want: {ClusterRoleBinding/a/subjects/0/namespace: old}
- name: a prefix that gives one object the name that another had
  input: |
    {apiVersion: v1, kind: Secret, metadata: {name: web}}
    ---
    {apiVersion: v1, kind: Secret, metadata: {name: eu-web}}
    ---
    {apiVersion: v1, kind: ServiceAccount, metadata: {name: a}, secrets: [{name: eu-web}, {name: web}]}
  mutations: [{type: jsonPatch, patches: [{op: replace, path: /metadata/name, value: "eu-{{ .object.metadata.name }}"}]}]
  want: {ServiceAccount/eu-a/secrets: [{name: eu-eu-web}, {name: eu-web}]}
- name: a webhook's CA follows its Certificate
  input: |
    {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: serving, namespace: old}}
    ---
    {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a, annotations: {cert-manager.io/inject-ca-from: old/serving}}}
  mutations: [{type: jsonPatch, patches: [{op: add, path: /metadata/namespace, value: new}]}]
  want: {ValidatingWebhookConfiguration/a/metadata/annotations: {cert-manager.io/inject-ca-from: new/serving}}
