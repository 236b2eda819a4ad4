- name: CEL that drops a sidecar loses an entry
  mutations: [{type: celTransform, at: podSpec, target: {kind: Pod}, inline: '{"containers": [item.containers[0]]}'}]
  error: "/spec/containers: this is replaced whole, and loses [name=proxy]"
- name: a loss may be allowed in spec
  spec: {allow: [lost-entry]}
  mutations: [{type: celTransform, at: podSpec, target: {kind: Pod}, inline: '{"containers": [item.containers[0]]}'}]
  want: {Pod/web/spec/containers/1: (absent)}
- name: one mutation's allow does not cover another
  mutations:
  - {type: goTemplate, allow: [lost-entry], target: {name: api}, inline: "spec: {paused: true}"}
  - {type: goTemplate, target: {kind: Pod}, inline: "spec: {tolerations: [{key: other, operator: Exists}]}"}
  error: "mutations[1] (goTemplate): Pod/prod/web: /spec/tolerations: this is replaced whole, and loses [key=spot]"
- name: an unknown id gets the nearest
  mutations: [{type: goTemplate, allow: [lost-entries], inline: "a: b"}]
  error: did you mean "lost-entry"?
- name: an entry that a later mutation puts back is not lost
  mutations:
  - {type: goTemplate, target: {kind: Pod}, inline: "spec: {tolerations: [{key: arm}]}"}
  - {type: jsonPatch, target: {kind: Pod}, patches: [{op: add, path: /spec/tolerations/-, value: {key: spot, operator: Exists}}]}
  want: {Pod/web/spec/tolerations/1/key: spot}
- name: an add onto a map loses its keys
  mutations: [{type: jsonPatch, target: {kind: Pod}, patches: [{op: add, path: /metadata/labels, value: {a: b}}]}]
  error: "/metadata/labels: this is replaced whole, and loses tier"
- name: so does a scalar in its place
  mutations: [{type: goTemplate, target: {name: edge}, inline: "spec: {routes: none}"}]
  error: "/spec/routes: this is replaced whole"
- name: a list with no key may not get shorter
  mutations: [{type: goTemplate, target: {name: edge}, inline: "spec: {routes: [{id: b, weight: 2}]}"}]
  error: 'loses {"backends":[{"host":"x"}],"id":"a","weight":1}'
- name: another alternative, a null and an empty list are meant
  mutations:
  - {type: goTemplate, target: {kind: Pod}, inline: "spec: {volumes: [{name: data, hostPath: {path: /a}}], tolerations: [{key: spot, operator: null}]}"}
  - {type: strategicMergePatch, target: {name: edge}, inline: "spec: {routes: []}"}
  want: {Pod/web/spec/volumes/0/emptyDir: (absent), Router/edge/spec/routes: []}
- name: a flag may change its value and its spelling
  mutations: [{type: strategicMergePatch, at: containers, target: {kind: Pod}, inline: "{name: app, args: [run, --level, debug, --port=81, --config=b]}"}]
  want: {Pod/web/spec/containers/0/args/0: run}
- name: a new container with only an image of another's repository is a near miss
  mutations: [{type: strategicMergePatch, inline: "{kind: Pod, spec: {containers: [{name: web, image: 'ghcr.io/library/app:2'}]}}"}]
  error: of the repository that "app" runs
- name: a name that differs in a digit is another
  mutations: [{type: strategicMergePatch, inline: "{kind: Pod, spec: {containers: [{name: app2, image: other}]}}"}]
  want: {"Pod/web/spec/containers/[name=app2]/image": other}
- name: a delete that finds its name in one object may miss it in another
  mutations:
  - {type: jsonPatch, target: {name: api}, patches: [{op: replace, path: /spec/template/spec/containers/0/name, value: proxi}]}
  - {type: strategicMergePatch, at: podSpec, inline: "containers: [{name: proxy, $patch: delete}]"}
  want: {Pod/web/spec/containers/1: (absent), Deployment/api/spec/template/spec/containers/0/name: proxi}
- name: a delete of a misspelt field is a near miss
  mutations: [{type: strategicMergePatch, target: {name: edge}, inline: "spec: {host: {$patch: delete}}"}]
  error: 'no object has anything to delete in its spec named "host"; did you mean "hosts"? If not, set allow: [near-miss]'
- name: each document must find its container
  mutations: [{type: strategicMergePatch, at: containers, inline: ["{name: app, tty: true}", "{name: prxy, tty: true}"]}]
  error: no object has a container named "prxy"; did you mean "proxy"?
- name: and each of a template over the object its object
  mutations:
  - {type: strategicMergePatch, template: true, inline: "{kind: Pod, spec: {hostname: {{ .object.kind }} }}\n---\n{kind: CronJob, metadata: {name: nighty}, spec: {suspend: true}}"}
  error: no object has the name "nighty"; did you mean "nightly"?
- name: a target is no template
  mutations: [{type: syncWave, target: {name: "{{ .cluster.name }}"}, waveStrategy: {wave: 1}}]
  error: targets are not templates
- name: optional is advised where nothing is near
  mutations: [{type: syncWave, target: {kind: Ingress}, waveStrategy: {wave: 1}}]
  error: "set optional: true"
- name: a false if leaves no empty map behind
  mutations: [{type: goTemplate, target: {name: api}, inline: "metadata:\n  labels:\n    {{ if .cluster.gpu }}a: b{{ end }}\nspec:\n  replicas: 2"}]
  want: {Deployment/api/metadata/labels: (absent), Deployment/api/spec/replicas: 2}
- name: a written key with nothing after it is no error if there is nothing to delete
  mutations: [{type: strategicMergePatch, target: {name: api}, inline: "spec:\n  paused:\n  replicas: ~"}]
  want: {Deployment/api/spec/paused: (absent), Deployment/api/spec/replicas: (absent)}
- name: a template may not give several objects
  mutations: [{type: goTemplate, target: {name: conf}, inline: "{{ range 2 }}\n---\n{kind: ConfigMap, metadata: {name: c{{ . }} }}\n{{ end }}"}]
  error: "several objects, which would all be merged into this one; to add objects, use type: create"
- name: an action in a comment makes no template
  mutations: [{type: strategicMergePatch, target: {name: api}, inline: "# was {{ .cluster.count }}\nspec: {replicas: 2}"}]
  want: {Deployment/api/spec/replicas: 2}
- name: a comment does not free a local object
  mutations: [{type: strategicMergePatch, target: {name: local}, inline: "# it stays local-config\nmetadata: {annotations: null}"}]
  want: {ConfigMap/local: (absent)}
- name: naming the annotation does
  mutations: [{type: strategicMergePatch, target: {name: local}, inline: "metadata: {annotations: {config.kubernetes.io/local-config: null}}"}]
  want: {ConfigMap/local/kind: ConfigMap}
- name: under at, object holds what earlier mutations, sites and operations did
  mutations:
  - {type: goTemplate, target: {kind: Pod}, inline: "metadata: {labels: {tier: back}}"}
  - type: jsonPatch
    at: containers
    target: {kind: Pod}
    patches:
    - {op: replace, path: /image, value: "{{ .item.name }}:2"}
    - {op: add, path: /workingDir, value: "{{ .object.metadata.labels.tier }} {{ range .object.spec.containers }}{{ .image }} {{ end }}"}
  want: {Pod/web/spec/containers/0/workingDir: "back app:2 proxy:1 ", Pod/web/spec/containers/1/workingDir: "back app:2 proxy:2 "}
- name: a missing key may not be compared
  mutations: [{type: goTemplate, target: {name: edge}, inline: 'a: {{ if eq .cluster.regoin "eu" }}b{{ end }}'}]
  error: '.cluster.regoin is missing; did you mean "region"? If not, set allow: [missing-key]'
- name: or passed on
  mutations: [{type: goTemplate, target: {name: edge}, inline: "{{ $x := .cluster.gpu }}a: {{ $x | len }}"}]
  error: .cluster.gpu is missing
- name: the string false is not tested for truth
  spec: &switches {cluster: {metadata: {gpu: "false", few: "9", many: "10"}}}
  mutations: [{type: goTemplate, target: {name: edge}, inline: "a: {{ if .cluster.gpu }}b{{ end }}"}]
  error: 'write eq .cluster.gpu "true"'
- name: but may be used where it is there
  spec: *switches
  mutations:
  - type: goTemplate
    target: {name: edge}
    inline: '{a: {{ with .cluster.gpu }}{{ . }}{{ end }}, b: {{ and .cluster.gpu (eq .cluster.gpu "true") }}, c: {{ lt (int .cluster.few) (int .cluster.many) }} }'
  want: {Router/edge/a: false, Router/edge/b: false, Router/edge/c: true}
- name: strings of digits are not ordered in a template
  spec: *switches
  mutations: [{type: goTemplate, target: {name: edge}, inline: "a: {{ lt .cluster.few .cluster.many }}"}]
  error: compare numbers, as in gt (int
- name: or in CEL
  spec: *switches
  mutations: [{type: celTransform, target: {name: edge}, inline: '{"a": cluster.few < "10"}'}]
  error: compare numbers, as in int(
- name: with no type, only what is spelt the same is read as YAML
  spec: {cluster: {metadata: {a: "007", b: "1.10", c: "null", d: "yes", e: "1.5", f: "500m"}}}
  mutations:
  - type: goTemplate
    target: {name: edge}
    inline: "spec: {list: [{{ range .cluster }}{{ . }}, {{ end }}], routes: [{id: a, weight: '{{ .cluster.e }}', backends: [{host: {{ .cluster.e }} }]}, {id: b, weight: {{ .cluster.f }} }]}"
  want:
    Router/edge/spec/list: ["007", "1.10", "null", "yes", 1.5, 500m]
    Router/edge/spec/routes: [{id: a, weight: 1.5, backends: [{host: "1.5"}]}, {id: b, weight: 500m}]
- name: a printed value takes its type from the CRD, and mergeKeys outrank the CRD's
  spec: {mergeKeys: [{kind: Router, path: /spec/routes, keys: [weight]}]}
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
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  shard: {type: string}
                  size: {type: integer}
                  routes: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id]}
  mutations:
  - {type: goTemplate, merge: strategic, target: {name: edge}, inline: "spec: {shard: {{ .cluster.count }}, routes: [{id: c, weight: 2}]}"}
  - {type: jsonPatch, target: {name: edge}, patches: [{op: add, path: /spec/size, value: "{{ .cluster.count }}"}]}
  want: {Router/edge/spec/shard: "3", Router/edge/spec/size: 3, Router/edge/spec/routes/1: {id: c, weight: 2}, Router/edge/spec/routes/2: (absent)}
- name: to CEL a null field is absent
  input: "{apiVersion: a/v1, kind: A, metadata: {name: a}, spec: {gone: null, list: [{gone: null}]}}"
  mutations: [{type: celTransform, inline: '{"b": [has(object.spec.gone), object.spec.?gone.hasValue(), object.spec.list.exists(e, has(e.gone))]}'}]
  want: {A/a/b: [false, false, false], A/a/spec: {gone: null, list: [{gone: null}]}}
- name: a CEL error gives the part that failed
  mutations: [{type: celTransform, target: {name: edge}, inline: '{"a": 1, "b": object.spec.routes.map(r, r.backends)}'}]
  error: "the CEL failed at release.yaml:1, in `r.backends`: no such key: backends"
- name: also when it does not compile
  mutations: [{type: celTransform, target: {name: edge}, inline: '{"a": clustr.name.map(x, x)}'}]
  error: "in `clustr`: undeclared reference to 'clustr'; did you mean \"cluster\"?"
- name: output that is no YAML is shown
  mutations: [{type: goTemplate, target: {name: edge}, inline: "a: b\nc: {{ .cluster.region }}: d"}]
  error: 'not YAML at its line 2, "c: eu: d"'
- name: a variable passes the checks of format
  mutations: [{type: strategicMergePatch, target: {name: api}, inline: "metadata: {labels: {a: '${TEAM}-x', b: $(ZONE)}}"}]
  want: {Deployment/api/metadata/labels/b: $(ZONE)}
- name: the plain part of a SOPS object may change
  input: "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: 'ENC[a]'}, sops: {mac: a, encrypted_regex: ^data$}}"
  mutations: [{type: goTemplate, inline: "metadata: {labels: {a: b}}"}]
  want: {Secret/a/metadata/labels/a: b}
- name: a mutation from a source may copy a Secret's value too
  support: "{apiVersion: v1, kind: ConfigMap, metadata: {name: code}, data: {t: 'metadata: {labels: {a: \"{{ index .object.stringData `config.yaml` }}\"}}'}}"
  mutations:
  - {type: goTemplate, allow: [invalid], target: {kind: Secret}, from: {kind: ConfigMap, name: code, path: t}}
  - {type: jsonPatch, target: {kind: Secret}, patches: [{op: remove, path: "/metadata/labels/{{ slice .object.metadata.labels.a 0 8 }}"}]}
  error: "/metadata/(withheld): not found"
- name: a source is found by an earlier name, however often it is sought
  support: "{apiVersion: v1, kind: ConfigMap, metadata: {name: p-code, annotations: {internal.config.kubernetes.io/previousNames: code}}, data: {t: 'spec: {paused: true}'}}"
  mutations: [&m {type: goTemplate, target: {name: api}, from: {kind: ConfigMap, name: code, path: t}},
    *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m]
  want: {Deployment/api/spec/paused: true}
- name: a name with nothing after it does not match everything
  mutations: [{type: strategicMergePatch, target: {kind: Deployment, name: null}, inline: "spec: {replicas: 0}"}]
  error: "mutations[0].target.name: there is nothing after this key"
