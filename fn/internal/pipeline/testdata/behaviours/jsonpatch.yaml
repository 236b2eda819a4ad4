- name: selectors choose elements
  mutations:
  - type: jsonPatch
    target: {kind: Pod}
    patches:
    - {op: add, path: "/spec/containers/[name=app]/ports/[containerPort=53,protocol=TCP]/name", value: dns}
    - {op: remove, path: "/spec/containers/[name=app]/args/[=--config=/etc/a]"}
    - {op: add, path: "/spec/containers/[name=app]/args/[=--port]", value: -v}
  want:
    Pod/web/spec/containers/0/ports/0/name: dns
    Pod/web/spec/containers/0/args: [serve, --level=info, -v, --port, "80"]
- name: a selector that matches two is an error
  mutations: [{type: jsonPatch, target: {kind: Pod}, patches: [{op: remove, path: "/spec/containers/0/ports/[containerPort=53]"}]}]
  error: 2 elements match
- name: a selector that matches none says what is there
  mutations: [{type: jsonPatch, target: {kind: Pod}, patches: [{op: remove, path: "/spec/containers/[name=prxy]/image"}]}]
  error: '/spec/containers/[name=prxy]: not found: the list has [name=app], [name=proxy]; did you mean "proxy"?'
- name: a wildcard takes every element, and none of an absent list
  spec: {allow: [invalid]}
  mutations:
  - type: jsonPatch
    target: {kind: Pod}
    patches:
    - {op: add, path: /spec/containers/*/env/*/value, value: x, ifAbsent: true}
    - {op: remove, path: /spec/containers/*/args, optional: true}
    - {op: remove, path: /spec/ephemeralContainers/*/image}
    - {op: copy, from: /spec/containers/*/name, path: /spec/containers/*/workingDir}
  want:
    Pod/web/spec/containers/0/env/0/value: north
    Pod/web/spec/containers/0/env/1/value: x
    Pod/web/spec/containers/0/args: (absent)
    Pod/web/spec/containers/1: {name: proxy, image: "proxy:1", workingDir: proxy}
- name: a misspelt list before a wildcard is an error
  mutations: [{type: jsonPatch, target: {kind: Pod}, patches: [{op: remove, path: /spec/containrs/*/image}]}]
  error: did you mean "containers"?
- name: createParents makes maps and lists
  mutations:
  - type: jsonPatch
    target: {kind: Router}
    patches: [{op: add, path: /spec/a/b/-, value: 1, createParents: true}, {op: add, path: /spec/hosts/-, value: a.example, ifAbsent: true}]
  want: {Router/edge/spec/a: {b: [1]}, Router/edge/spec/hosts: [a.example]}
- name: an unescaped slash in a new label is pointed out
  mutations: [{type: jsonPatch, target: {name: api}, patches: [{op: add, path: /metadata/labels/example.com/a, value: b, createParents: true}]}]
  error: "/ is written ~1: example.com~1a"
- name: a path goes on inside YAML and JSON
  mutations:
  - type: jsonPatch
    target: {name: conf}
    patches: [{op: replace, path: /data/app.yaml/server/port, value: 81}, {op: add, path: /data/app.json/a/c, value: "on"}]
  want:
    ConfigMap/conf/data/app.yaml: "# settings\nserver:\n    port: 81 # public\n"
    ConfigMap/conf/data/app.json: '{"a": {"b": 1, "c": "on"}}'
- name: but not inside other text
  mutations: [{type: jsonPatch, target: {name: conf}, patches: [{op: add, path: /data/plain/a, value: 1}]}]
  error: holds no YAML or JSON map or list
- name: a printed value takes its field's type, and is else a string
  mutations:
  - {type: jsonPatch, target: {name: api}, patches: [{op: replace, path: /spec/replicas, value: "{{ .cluster.count }}"}]}
  - {type: jsonPatch, target: {name: edge}, patches: [{op: add, path: /spec/size, value: "{{ .cluster.count }}"}]}
  want: {Deployment/api/spec/replicas: 3, Router/edge/spec/size: "3"}
- name: a printed value stays within one key of a path
  mutations: [{type: jsonPatch, target: {name: api}, patches: [{op: add, path: "/metadata/labels/{{ .cluster.slashed }}", value: b}]}]
  want: {Deployment/api/metadata/labels: {example.com/a: b}}
- name: template false keeps braces
  mutations: [{type: jsonPatch, template: false, target: {name: conf}, patches: [{op: add, path: /data/a, value: "{{ $x }}"}]}]
  want: {ConfigMap/conf/data/a: "{{ $x }}"}
- name: another program's braces are refused with the mend
  mutations: [{type: jsonPatch, patches: [{op: add, path: /a, value: "{{ .Labels.a }}"}]}]
  error: "to keep {{ }} as text, write {{`{{ … }}`}}, or set template: false"
- name: copies that double the object are stopped
  mutations:
  - type: jsonPatch
    target: {name: edge}
    patches: [{op: copy, from: /spec, path: /spec/a}, &c {op: copy, from: /spec, path: /spec/hosts/-}, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
  error: grew past the limit of 16 MiB
