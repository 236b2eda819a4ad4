- name: inline runs first, then a source with a templated path
  mutations: [{type: strategicMergePatch, target: {name: api}, inline: "spec: {replicas: 2}", from: {kind: ConfigMap, name: local, path: "{{ .cluster.name }}.yaml"}}]
  want: {Deployment/api/spec/replicas: 7, ConfigMap/local: (absent)}
- name: operations come from a source as it came in
  mutations:
  - {type: jsonPatch, target: {name: local}, patches: [{op: remove, path: /data}]}
  - {type: jsonPatch, target: {name: api}, from: {kind: ConfigMap, name: local, path: ops.json}}
  want: {Deployment/api/spec/paused: true}
- name: a missing key lists the others
  mutations: [{type: goTemplate, from: {kind: ConfigMap, name: local, path: prod.yml}}]
  error: 'ConfigMap/local has no key "prod.yml"; its keys are [ops.json, prod.yaml]; did you mean "prod.yaml"?'
- name: two sources of one name need a namespace
  input: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: one}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: two}}
  mutations: [{type: goTemplate, from: {kind: ConfigMap, name: a, path: b}}]
  error: more than one ConfigMap is named "a"
- name: a source may not name another namespace
  mutations: [{type: goTemplate, from: {kind: ConfigMap, name: a, namespace: other, path: b}}]
  error: is not the Release's
- name: a Secret is a source
  mutations: [{type: goTemplate, target: {name: api}, from: {kind: Secret, name: keys, path: good.yaml}}]
  want: {Deployment/api/metadata/annotations/token: hunter2}
- name: whose YAML errors are withheld
  mutations: [{type: strategicMergePatch, from: {kind: Secret, name: keys, path: broken.yaml}}]
  error: "Secret/keys/broken.yaml: line 1: invalid YAML"
- name: whose CEL errors are withheld
  mutations: [{type: celTransform, from: {kind: Secret, name: keys, path: broken.cel}}]
  error: the CEL does not compile
- name: whose paths are withheld
  mutations: [{type: jsonPatch, target: {name: api}, from: {kind: Secret, name: keys, path: ops.yaml}}]
  error: "Deployment/api: /(withheld): not found"
- name: whose values are withheld from the checks
  mutations: [{type: strategicMergePatch, target: {name: api}, from: {kind: Secret, name: keys, path: mistyped.yaml}}]
  error: must be an integer, not a string ((withheld))
- name: and from a later mutation's errors
  mutations:
  - {type: goTemplate, target: {name: api}, from: {kind: Secret, name: keys, path: good.yaml}}
  - {type: jsonPatch, target: {name: api}, patches: [{op: test, path: /metadata/annotations/token, value: a}]}
  error: "/metadata/(withheld): the test failed"
- name: a Secret that is no patch is not quoted
  mutations: [{type: strategicMergePatch, from: {kind: Secret, name: keys, path: password}}]
  error: a patch is a map, not a string
- name: a Secret object's values are withheld from a test
  mutations: [{type: jsonPatch, target: {kind: Secret}, patches: [{op: test, path: /stringData, value: a}]}]
  error: the value is (withheld)
- name: from a path inside one of them
  mutations: [{type: jsonPatch, target: {kind: Secret}, patches: [{op: remove, path: /stringData/config.yaml/a}]}]
  error: "not found: the map has (withheld)"
- name: from CEL's errors
  mutations: [{type: celTransform, target: {kind: Secret}, inline: '{"a": object.data[string(base64.decode(object.data.password))]}'}]
  error: "`: (withheld)"
- name: from a key that is made of one
  mutations: [{type: celTransform, target: {kind: Secret}, inline: '{string(base64.decode(object.data.password)): 1}'}]
  error: Secret has no such field
- name: and from a syntax error
  input: "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  password: *hunter2\n"
  error: "input.yaml:5: invalid YAML: an alias has no anchor"
