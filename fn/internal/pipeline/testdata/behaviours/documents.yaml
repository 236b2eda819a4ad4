- name: a key repeated with different values is an error
  input: &repeated |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: a
      labels: {team: x, team: z}
  error: 'input.yaml:5: ConfigMap/a: /metadata/labels: the key "team" is given twice, with different values, of which kubectl takes the last; if it is meant, set allow: [repeated-key]'
- name: the spec allows a repeated key, and the last wins
  input: *repeated
  spec: {allow: [repeated-key]}
  mutations: [{type: jsonPatch, patches: [{op: move, from: /metadata/labels/team, path: /metadata/labels/owner}]}]
  want: {ConfigMap/a/metadata/labels: {owner: z}}
- name: a mutation allows a repeated key in what it targets
  input: *repeated
  mutations: [{type: jsonPatch, target: {name: a}, allow: [repeated-key], patches: [{op: replace, path: /metadata/labels/team, value: w}]}]
  want: {ConfigMap/a/metadata/labels: {team: w}}
- name: a mutation allows no repeated key in another object
  input: *repeated
  mutations: [{type: jsonPatch, target: {name: b}, optional: true, allow: [repeated-key], patches: [{op: remove, path: /data}]}]
  error: 'allow: [repeated-key]'
- name: a repeated key in a member of a List is that member's
  input: '{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: a, k: b}}]}'
  error: 'ConfigMap/a: /data: the key "k" is given twice, with different values'
- name: a repeated key beside the Release is an error too
  support: '{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {k: hunter2, k: b}}'
  error: 'Secret/a: /stringData: the key "k" is given twice, with different values'
- name: two objects with no marker between them cannot be allowed
  spec: {allow: [repeated-key]}
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: b}
  error: two objects have no --- between them
- name: a List's member repeats no key at its top level
  spec: {allow: [repeated-key]}
  input: '{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {}, data: {}}]}'
  error: the key "data" is given twice
- name: our own kinds repeat no key
  spec: {allow: [repeated-key]}
  support: '{apiVersion: release-fn.dev/v1alpha1, kind: Cluster, metadata: {name: a, name: a}}'
  error: the key "name" is given twice
- name: a fault inside a Secret's file shows none of it
  input: &secret '{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {f: aHVudGVyMjogaHVudGVyMgo=, bad: "!"}}'
  mutations: [{type: jsonPatch, patches: [{op: replace, path: /data/f/hunter3, value: 1}]}]
  error: /data/f/hunter3
- name: a failed move inside a Secret's file shows none of it
  input: *secret
  mutations: [{type: jsonPatch, patches: [{op: move, from: /data/f/hunter3, path: /data/f/b}]}]
  error: /data/f/hunter3
- name: a path does not go on through what is not base64
  input: *secret
  mutations: [{type: jsonPatch, patches: [{op: add, path: /data/bad/a, value: 1}]}]
  error: not base64
- name: an empty file whose name ends in .json starts as JSON
  input: '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a.json: ""}}'
  mutations: [{type: jsonPatch, patches: [{op: add, path: /data/a.json/b/c, value: 1, createParents: true}]}]
  want: {ConfigMap/a/data/a.json: "{\"b\":{\"c\":1}}\n"}
- name: a value that leaves an embedded document is an ordinary one
  input: '{apiVersion: a/v1, kind: A, metadata: {name: a}, spec: {f: "k: {on: 1.50, r: !Ref x}"}}'
  mutations: [{type: jsonPatch, patches: [{op: copy, from: /spec/f/k, path: /spec/k}]}]
  want: {A/a/spec/k: {"on": 1.5, r: x}}
