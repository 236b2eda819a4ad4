# What YAML reads otherwise than its author meant, and the spellings nearest to that which are right.
- name: a value that starts with a tag
  input: &settings |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a, namespace: shop}
    data:
      app.yaml: |
        ssl: off
        list:
        - a
      app.json: '{"ssl": false}'
  mutations: [{type: strategicMergePatch, target: {kind: ConfigMap}, inline: 'data: {css: !important }'}]
  error: '/data/css: YAML takes the ! at the start of this for a tag'
- name: the tags of YAML itself
  input: *settings
  mutations: [{type: strategicMergePatch, target: {kind: ConfigMap}, inline: 'data: {a: !!str 1.10, b: "! x", c: a! b}'}]
  want: {ConfigMap/a/data/a: '1.10', ConfigMap/a/data/b: '! x', ConfigMap/a/data/c: a! b}
- name: a comma in a value of a flow map
  input: *settings
  mutations: [{type: strategicMergePatch, target: {kind: ConfigMap}, inline: 'data: {zones: a,b}'}]
  error: '/data: YAML finds a key with no value here'
- name: a colon with no space
  input: *settings
  mutations: [{type: goTemplate, inline: 'data: {a:{{ .object.kind }}}'}]
  error: 'a colon needs a space after it'
- name: a key that a false if leaves empty
  input: *settings
  mutations: [{type: goTemplate, inline: 'data: {a: {{ if false }}x{{ end }}, "b": {{ if false }}x{{ end }}, c: x}'}]
  want: {ConfigMap/a/data/a: (absent), ConfigMap/a/data/c: x}
- name: a key that is read as true
  input: *settings
  mutations: [{type: strategicMergePatch, target: {kind: ConfigMap}, inline: 'data: {y: "1"}'}]
  error: 'YAML reads the key y as true or false'
- name: a version loses its last zero
  input: &app '{apiVersion: example.com/v1, kind: App, metadata: {name: a}, spec: {tag: "1.9"}}'
  mutations: [{type: strategicMergePatch, target: {kind: App}, inline: 'spec: {tag: 1.10}'}]
  error: 'YAML reads 1.10 as 1.1'
- name: an id is read as octal
  input: *app
  mutations: [{type: strategicMergePatch, target: {kind: App}, inline: 'spec: {account: 012345670123}'}]
  error: 'YAML reads 012345670123 as 1402433619'
- name: other numbers are read as kubectl reads them
  input: *app
  mutations: [{type: strategicMergePatch, target: {kind: App}, inline: 'spec: {ratio: 0.50, mode: 0644, version: 10}'}]
  want: {App/a/spec: {tag: "1.9", ratio: 0.5, mode: 420, version: 10}}
- name: an embedded document takes a value as it is spelt
  input: *settings
  support: &spelt |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: patches}
    data:
      yaml: |
        - {op: replace, path: /data/app.yaml/ssl, value: on}
        - {op: add, path: /data/app.yaml/shop, value: {country: NO, mode: 0755, kind: "{{ .object.kind }}"}}
        - {op: add, path: /data/app.yaml/list/-, value: 1.50}
      json: '[{op: replace, path: /data/app.json/ssl, value: on}, {op: add, path: /data/app.json/more, value: [1.50, 0755]}]'
  mutations: [{type: jsonPatch, from: {kind: ConfigMap, name: patches, path: yaml}}]
  want: {ConfigMap/a/data/app.yaml: "ssl: on\nlist:\n- a\n- 1.50\nshop:\n  kind: ConfigMap\n  country: NO\n  mode: 0755\n"}
- name: but JSON stays JSON
  input: *settings
  support: *spelt
  mutations: [{type: jsonPatch, from: {kind: ConfigMap, name: patches, path: json}}]
  want: {ConfigMap/a/data/app.json: '{"ssl": true, "more": [1.50, 493]}'}
- name: and so does JSON that is new, loose or inside YAML
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    data:
      loose.json: '{"ssl": false,}'
      app.yaml: |
        inner: '{"ssl": false}'
  support: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: patches}
    data:
      all: |
        - {op: add, path: /data/new.json/mode, value: 0755, createParents: true}
        - {op: replace, path: /data/loose.json/ssl, value: on}
        - {op: replace, path: /data/app.yaml/inner/ssl, value: on}
  mutations: [{type: jsonPatch, from: {kind: ConfigMap, name: patches, path: all}}]
  want:
    ConfigMap/a/data: {new.json: "{\"mode\":493}\n", loose.json: '{"ssl": true,}', app.yaml: "inner: '{\"ssl\": true}'\n"}
