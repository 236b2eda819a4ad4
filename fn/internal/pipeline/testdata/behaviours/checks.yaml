- name: a misspelt container is blamed on the mutation that added it
  mutations:
  - {name: typo, allow: [near-miss], type: strategicMergePatch, inline: "{kind: Pod, spec: {containers: [{name: prxy, tty: true}]}}"}
  - {type: goTemplate, at: containers, inline: "stdin: true"}
  error: 'mutations[0] (typo): Pod/prod/web: /spec/containers/[name=prxy]: this container is new and has no image; the list had [app, proxy]; did you mean "proxy"?'
- name: a later mutation may mend an earlier one
  mutations:
  - {type: strategicMergePatch, inline: "{kind: Pod, spec: {containers: [{name: new}]}}"}
  - {type: strategicMergePatch, inline: "{kind: Pod, spec: {containers: [{name: new, image: a}]}}"}
  want: {Pod/web/spec/containers/0: {name: new, image: a}}
- name: a container may not lose its image
  mutations: [{type: goTemplate, target: {name: api}, inline: "spec: {template: {spec: {containers: [{name: app}]}}}"}]
  error: "/containers/[name=app]/image: the container has lost its image"
- name: two containers may not share a name
  mutations: [{type: jsonPatch, target: {kind: Pod}, patches: [{op: add, path: /spec/containers/-, value: {name: app, image: a}}]}]
  error: 'another container is named "app"'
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
