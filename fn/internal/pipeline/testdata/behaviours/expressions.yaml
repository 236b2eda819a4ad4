- name: what an action prints stays in its scalar
  mutations:
  - type: goTemplate
    target: {name: conf}
    inline: |
      data:
        bare: {{ .cluster.hostile }}
        quoted: "<{{ .cluster.hostile }}>"
        {{ .cluster.region }}: key
  want:
    ConfigMap/conf/data/bare: "x\"\ninjected: 'y' # z"
    ConfigMap/conf/data/quoted: "<x\"\ninjected: 'y' # z>"
    ConfigMap/conf/data/eu: key
    ConfigMap/conf/injected: (absent)
- name: a printed value takes its field's type, or YAML's
  mutations:
  - type: goTemplate
    target: {name: api}
    inline: |
      metadata: {labels: {v: {{ .cluster.version }} }}
      spec: {replicas: "{{ .cluster.count }}"}
  - {type: goTemplate, target: {name: edge}, inline: "spec: {bare: {{ .cluster.count }}, quoted: '{{ .cluster.count }}'}"}
  want: {Deployment/api/metadata/labels/v: "1.10", Deployment/api/spec/replicas: 3, Router/edge/spec/bare: 3, Router/edge/spec/quoted: "3"}
- name: an allowed missing key prints as nothing
  mutations: [{type: goTemplate, allow: [missing-key], target: {name: edge}, inline: "spec:\n  a: {{ .object.spec.no.such }}"}]
  want: {Router/edge/spec/a: ""}
- name: and is a zero value to functions and control
  mutations:
  - type: goTemplate
    allow: [missing-key]
    target: {name: edge}
    inline: |
      spec:
        a: {{ .cluster.none | default "d" }}
        b: {{ if eq .cluster.none "" }}empty{{ end }}{{ range .object.none }}x{{ end }}{{ with .self.labels.none }}y{{ end }}
        c: {{ printf "%s-%d" .self.name (index .object.spec.routes 1).weight }}
        d: {{ if gt (len .object.spec.routes) 1 }}many{{ end }}
  want: {Router/edge/spec/a: d, Router/edge/spec/b: empty, Router/edge/spec/c: shop-2, Router/edge/spec/d: many}
- name: required names the key
  mutations: [{type: goTemplate, target: {name: edge}, inline: 'a: {{ required "set it" .cluster.none }}'}]
  error: ".cluster.none is required: set it"
- name: toJson prints structure, or its text in a string field
  mutations:
  - type: goTemplate
    target: {name: edge}
    inline: |
      metadata: {annotations: {hosts: {{ toJson .object.spec.hosts }} }}
      spec: {copy: {{ toJson .object.spec.hosts }} }
  want: {Router/edge/spec/copy: [a.example], Router/edge/metadata/annotations/hosts: '["a.example"]'}
- name: printing a map needs toJson
  mutations: [{type: goTemplate, target: {name: edge}, inline: "a: {{ .object.spec }}"}]
  error: print it with toJson
- name: a printf that does not fit is an error
  mutations: [{type: goTemplate, target: {name: edge}, inline: 'a: {{ printf "%d" .cluster.count }}'}]
  error: does not fit its arguments
- name: Sprig is not there
  mutations: [{type: goTemplate, inline: "a: {{ upper .self.name }}"}]
  error: function "upper" not defined; there are Go's own functions
- name: a template that prints without end is stopped
  mutations: [{type: goTemplate, target: {name: edge}, inline: '{{ $s := printf "%900000s" "x" }}{{ range 100000000 }}{{ $s }}{{ end }}'}]
  error: larger than the limit of 16 MiB
- name: as is one that doubles a string
  mutations: [{type: goTemplate, target: {name: edge}, inline: '{{ $s := "x" }}{{ range 64 }}{{ $s = print $s $s }}{{ end }}'}]
  error: larger than the limit of 16 MiB
- name: and one that loops in silence
  mutations: [{type: goTemplate, target: {name: edge}, inline: "{{ range 1000000000000 }}{{ end }}"}]
  error: more than the limit of 5 million steps
- name: CEL walks maps in key order
  mutations:
  - type: celTransform
    target: {name: edge}
    inline: '{"spec": {"a": cluster.map(k, k), "b": {"z": 1, "m": 2, "b": 3, "a": 4}.transformList(k, v, v)}}'
  want: {Router/edge/spec/a: [count, hostile, name, region, slashed, version], Router/edge/spec/b: [4, 3, 2, 1]}
- name: CEL has its extensions, and branches of different shapes
  mutations:
  - type: celTransform
    target: {name: edge}
    inline: |
      cel.bind(r, cluster.region.upperAscii(), r == "US" ? {"a": 1} : {"spec": {
        "text": [r, base64.encode(b"a")].join("-").replace("=", ""),
        "most": math.greatest(object.spec.routes.map(x, x.weight)),
        "has": sets.contains([1, 2], [1]), "sorted": [2, 1].sort(),
        ?"none": object.spec.?none}})
  want: {Router/edge/spec/text: EU-YQ, Router/edge/spec/most: 2, Router/edge/spec/has: true, Router/edge/spec/sorted: [1, 2], Router/edge/spec/none: (absent)}
- name: a later document sees the earlier one's result
  mutations: [{type: celTransform, target: {name: api}, inline: [&more '{"spec": {"replicas": object.spec.replicas + 1}}', *more]}]
  want: {Deployment/api/spec/replicas: 3}
- name: merge strategic keeps the other containers
  mutations: [{type: celTransform, merge: strategic, target: {kind: Pod}, inline: '{"spec": {"containers": [{"name": "proxy", "tty": true}]}}'}]
  want: {Pod/web/spec/containers/0/name: app, Pod/web/spec/containers/1/tty: true}
- name: a missing key in CEL says how to guard it
  mutations: [{type: celTransform, target: {name: edge}, inline: '{"a": object.spec.none}'}]
  error: "no such key: none; test for it with has"
- name: CEL that doubles a string is stopped
  mutations: [{type: celTransform, target: {name: edge}, inline: '{"a": "0123456789".replace("", "0123456789").replace("", "0123456789").replace("", "0123456789").replace("", "0123456789").replace("", "0123456789").replace("", "0123456789").replace("", "0123456789")}'}]
  error: larger than the limit of 16 MiB
- name: as is one long call
  mutations: [{type: celTransform, target: {name: edge}, inline: '{"a": lists.range(200000).distinct().size()}'}]
  error: more than the limit of 3 seconds of processor time
- name: a wave removes what it does not set
  mutations:
  - {type: syncWave, target: {name: api}, waveStrategy: {wave: 1, strategy: waitForHealthyWithTimeout, timeout: 5m}}
  - {type: syncWave, target: {name: api}, waveStrategy: {wave: -1}}
  spec: {waveAnnotations: [convoy, argocd]}
  want: {Deployment/api/metadata/annotations: {convoy.kumodo.io/sync-wave: "-1", argocd.argoproj.io/sync-wave: "-1"}}
- name: Argo CD alone has no use for a strategy
  mutations: [{type: syncWave, target: {name: api}, waveStrategy: {wave: 0, strategy: waitForHealthy}}]
  spec: {waveAnnotations: [argocd]}
  warning: no use for a strategy
  want: {Deployment/api/metadata/annotations: {argocd.argoproj.io/sync-wave: "0"}}
