- name: a misspelt container is blamed on the mutation that added it
  mutations:
  - {name: typo, allow: [near-miss], type: strategicMergePatch, inline: "{kind: Pod, spec: {containers: [{name: prxy, tty: true}]}}"}
  - {type: goTemplate, at: containers, inline: "stdin: true"}
  error: 'mutations[0] (typo): Pod/prod/web: /spec/containers/[name=prxy]/image: the container has no image; the others are app, proxy; did you mean "proxy"?'
- name: a later mutation may fix an earlier one
  mutations:
  - {type: strategicMergePatch, inline: "{kind: Pod, spec: {containers: [{name: new}]}}"}
  - {type: strategicMergePatch, inline: "{kind: Pod, spec: {containers: [{name: new, image: a}]}}"}
  want: {Pod/web/spec/containers/0: {name: new, image: a}}
- name: a container may not lose its image
  mutations: [{type: goTemplate, target: {name: api}, inline: "spec: {template: {spec: {containers: [{name: app}]}}}"}]
  error: "/containers/[name=app]/image: the container has no image"
- name: two containers may not share a name
  mutations: [{type: jsonPatch, target: {kind: Pod}, patches: [{op: add, path: /spec/containers/-, value: {name: app, image: a}}]}]
  error: 'two elements have the same name ("app")'
- name: a wrong type is an error
  mutations: [{type: strategicMergePatch, target: {name: api}, inline: "spec: {replicas: three}"}]
  error: '/spec/replicas: must be an integer, not a string ("three")'
- name: in the label of a custom resource too
  mutations: [{type: strategicMergePatch, target: {name: edge}, inline: "metadata: {labels: {a: 1}}"}]
  error: put it in quotes
- name: an invalid key is an error
  mutations: [{type: strategicMergePatch, target: {name: edge}, inline: "metadata: {annotations: {a b: c}}"}]
  error: "/metadata/annotations/a b: the key is not valid"
- name: a directive is not left behind
  mutations: [{type: goTemplate, target: {name: edge}, inline: "spec: {hosts: [{$patch: append}, b]}"}]
  error: this directive was left in the object
- name: an identity may not be lost
  mutations: [{type: jsonPatch, target: {name: edge}, patches: [{op: remove, path: /metadata/name}]}]
  error: has lost this part of its identity
- name: or duplicated
  mutations: [{type: jsonPatch, target: {name: conf}, patches: [{op: replace, path: /metadata/name, value: local}]}]
  error: the object becomes ConfigMap/local, and so does another
- name: an unknown field gets a suggestion
  mutations: [{type: strategicMergePatch, target: {name: api}, inline: "spec: {replica: 2}"}]
  error: '/spec/replica: DeploymentSpec has no such field; did you mean "replicas"?'
- name: what was wrong before is not our concern
  input: "{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {a b: 1}}, spec: {bogus: 1, containers: [{name: a}]}}"
  mutations: [{type: goTemplate, at: containers, inline: "tty: true"}]
  want: {Pod/a/spec/containers/0/tty: true}
- name: a replaced list says what it lost, but not a flag with a new value
  mutations: [{type: strategicMergePatch, at: containers, target: {kind: Pod}, inline: "{name: app, args: [serve, --level=debug, --port, '81']}"}]
  error: '/spec/containers/[name=app]/args: this is replaced whole, and loses "--config=/etc/a"; to keep them, give them too, or in a list add the element `- $patch: append`'
- name: and an entry's lost field
  mutations: [{type: goTemplate, target: {kind: Pod}, inline: "spec: {tolerations: [{key: spot}]}"}]
  error: "loses [key=spot]/operator; to keep them, set merge: strategic"
- name: unless that was meant
  mutations:
  - {type: goTemplate, merge: replace, target: {kind: Pod}, inline: "spec: {tolerations: []}"}
  - {type: strategicMergePatch, target: {name: edge}, inline: "spec: {routes: [{$patch: replace}, {id: c}]}"}
  want: {Pod/web/spec/tolerations: [], Router/edge/spec/routes: [{id: c}]}
- name: a fault that the input had does not count, even with another value
  input: &faulty "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, imagePullPolicy: always}]}}"
  mutations: [{type: strategicMergePatch, at: podSpec, inline: "containers: [{name: first, image: a}, {name: a, imagePullPolicy: never}]"}]
  want: {Pod/a/spec/containers/1/imagePullPolicy: never}
- name: the same fault in another place does
  input: *faulty
  mutations: [{type: strategicMergePatch, at: podSpec, inline: "containers: [{name: first, image: a, imagePullPolicy: always}]"}]
  error: '[name=first]/imagePullPolicy: must be one of Always, IfNotPresent, Never, not "always"; did you mean "Always"?'
- name: a mount that loses its volume is blamed on the mutation that took it
  mutations:
  - {type: strategicMergePatch, at: containers, target: {kind: Pod}, inline: "volumeMounts: [{name: data, mountPath: /data}]"}
  - {name: tidy, type: jsonPatch, target: {kind: Pod}, patches: [{op: remove, path: /spec/volumes}]}
  - {type: strategicMergePatch, at: containers, target: {kind: Pod}, inline: "tty: true"}
  error: 'mutations[1] (tidy): Pod/prod/web: /spec/containers/[name=app]/volumeMounts/[mountPath=/data]/name: the pod has no volume named "data"'
- name: a field at the wrong level is shown its place
  mutations: [{type: goTemplate, target: {name: api}, inline: "spec: {nodeSelector: {a: b}}"}]
  error: it belongs under template/spec
- name: a custom resource is checked against its CRD as the mutations leave that
  input: |
    {apiVersion: a.example/v1, kind: A, metadata: {name: a}}
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: as.a.example}
    spec: {group: a.example, names: {kind: A}, versions: [{name: v1, schema: {openAPIV3Schema: {type: object, properties: {}}}}]}
  mutations:
  - {type: goTemplate, target: {kind: A}, inline: "size: 3"}
  - {type: jsonPatch, target: {name: as.a.example}, patches: [{op: add, path: /spec/versions/0/schema/openAPIV3Schema/properties/size, value: {type: integer}}]}
  want: {A/a/size: 3}
