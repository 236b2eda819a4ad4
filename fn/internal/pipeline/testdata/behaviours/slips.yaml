# Ordinary slips that would give a wrong manifest, and the correct changes that are nearest to them.
- name: append keeps a flag with its value
  input: &pod |
    apiVersion: v1
    kind: Pod
    metadata: {name: web, namespace: prod}
    spec:
      containers: [{name: web, image: web, args: [--bucket, eu, --set, a=1], envFrom: [{configMapRef: {name: settings}}], resources: {limits: {memory: 1Gi}}}]
      tolerations: [{key: gpu, operator: Exists}]
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: prod}, data: {app.yaml: "jobs:\nratio: 0.5\nkept:\n"}}
  mutations: [{type: strategicMergePatch, at: containers, inline: 'args: [{$patch: append}, --set, b=2, --region, eu, --set, a=1]'}]
  want: {Pod/web/spec/containers/0/args: [--bucket, eu, --set, a=1, --set, b=2, --region, eu]}
- name: a filter that leaves nothing
  input: *pod
  mutations: [{type: celTransform, target: {kind: Pod}, inline: '{"spec": {"tolerations": object.spec.tolerations.filter(t, t.key == "gup")}}'}]
  error: 'loses [key=gpu]'
- name: an empty default
  input: *pod
  mutations: [{type: celTransform, target: {kind: Pod}, inline: '{"spec": {"tolerations": values.?extra.orValue([])}}'}]
  error: 'loses [key=gpu]'
- name: a loop over nothing
  input: *pod
  mutations: [{type: goTemplate, target: {kind: Pod}, inline: 'spec: {tolerations: [{{ range .values.extra }}{key: a},{{ end }}]}'}]
  error: 'loses [key=gpu]'
- name: an empty list that CEL writes
  input: *pod
  mutations: [{type: celTransform, target: {kind: Pod}, inline: '{"spec": {"tolerations": true ? [] : [{"key": "a"}]}}'}]
  want: {Pod/web/spec/tolerations: []}
- name: an empty list that a template writes
  input: *pod
  mutations: [{type: goTemplate, target: {kind: Pod}, inline: 'spec: {tolerations: {{ if true }}[]{{ end }}}'}]
  want: {Pod/web/spec/tolerations: []}
- name: a template for several objects, with a target
  input: *pod
  mutations: [{type: strategicMergePatch, target: {kind: Pod}, template: true, inline: "metadata: {name: a, labels: {a: a}}\n---\nmetadata: {name: b, labels: {a: b}}"}]
  error: leave out the target
- name: a map printed as text
  input: *pod
  mutations: [{type: goTemplate, target: {kind: Pod}, inline: 'metadata: {annotations: {a: "{{ print .object.metadata }}"}}'}]
  error: use toJson or range
- name: an empty key of an embedded document is filled, and a decimal stays a number
  input: *pod
  mutations:
  - type: jsonPatch
    target: {kind: ConfigMap}
    patches:
    - {op: add, path: /data/app.yaml/jobs/-, value: a, createParents: true}
    - {op: replace, path: /data/app.yaml/ratio, value: '{{ "0.80" }}'}
    - {op: remove, path: /data/app.yaml/kept/a, optional: true}
  want: {ConfigMap/settings/data/app.yaml: "jobs:\n- a\nratio: 0.8\nkept:\n"}
- name: quantities ordered as text
  input: *pod
  mutations: [{type: assert, at: containers, inline: 'item.resources.limits.memory <= "512Mi"'}]
  error: compare quantity(a)
- name: a string and a boolean
  input: *pod
  spec: {values: {big: "true"}}
  mutations: [{type: syncWave, if: values.big == true, waveStrategy: {wave: 1}}]
  error: those are never equal
- name: a group of substitute in regex.replace
  mutations: [{type: celTransform, inline: '{"a": regex.replace("a-dev", "(.*)-dev", "$1-prod")}'}]
  error: takes $1 as text
- name: and the reverse
  mutations: [{type: jsonPatch, patches: [{op: substitute, path: /a, pattern: (a), value: '\1b'}]}]
  error: a group is written ${1}
- name: objects of a misspelt kind
  input: *pod
  mutations: [{type: assert, target: {kind: Pod}, inline: 'objects("configmaps").all(o, false)'}]
  error: did you mean "ConfigMap"
- name: objects of a kind that is not there
  input: *pod
  mutations: [{type: assert, target: {kind: Pod}, inline: 'objects("Secret") == []'}]
  want: {Pod/web/kind: Pod}
- name: the hash of a part is that of its object
  input: *pod
  mutations: [{type: assert, at: podSpec, inline: 'configHash(item) == configHash(object) && configHash(item) != sha256("")'}]
  want: {Pod/web/kind: Pod}
- name: a group with no dot
  mutations: [{type: create, inline: '{apiVersion: rbac/v1, kind: Role, metadata: {name: a}}'}]
  error: it has rbac.authorization.k8s.io/v1
- name: a claim in thousandths
  mutations: [{type: create, inline: '{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 500m}}}}'}]
  error: thousandths of a byte
- name: a default request above the default limit
  mutations: [{type: create, inline: '{apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, default: {cpu: 1}, defaultRequest: {cpu: 2}}]}}'}]
  error: which default gives
- name: two classes of an Ingress
  input: '{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a, annotations: {kubernetes.io/ingress.class: nginx}}, spec: {}}'
  mutations: [{type: strategicMergePatch, inline: 'spec: {ingressClassName: traefik}'}]
  error: must equal the annotation
- name: data that stringData hides
  input: '{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {password: old}}'
  mutations: [{type: strategicMergePatch, inline: 'data: {password: bmV3}'}]
  error: stringData has this key too
- name: another kind of target for a metric
  input: |
    {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a},
     spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]}}
  mutations: [{type: strategicMergePatch, inline: 'spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 1}}}]}'}]
  want: {HorizontalPodAutoscaler/a/spec/metrics/0/resource/target/averageValue: 1}
- name: what is no container image stays
  input: |
    {apiVersion: example.com/v1, kind: App, metadata: {name: a}, spec: {volume: {rbd: {image: disk}}, chartImage: {registry: a.io, image: b/c},
     containers: [{name: a, image: web, args: ['--on=topology.kubernetes.io/zone:eu']}]}}
  mutations: [{type: strategicMergePatch, at: images, inline: 'registry: mirror.example.com'}]
  want:
    App/a/spec/volume/rbd/image: disk
    App/a/spec/chartImage/image: b/c
    App/a/spec/containers/0/args/0: --on=topology.kubernetes.io/zone:eu
    App/a/spec/containers/0/image: mirror.example.com/library/web
- name: create replaces an object that kustomize has renamed
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: eu-settings
      namespace: shop
      annotations: {internal.config.kubernetes.io/previousNames: settings, internal.config.kubernetes.io/previousNamespaces: default}
    data: {a: old}
  mutations: [{type: create, ifExists: replace, inline: '{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: new}}'}]
  want: {ConfigMap/eu-settings/data/a: new, ConfigMap/eu-settings/metadata/namespace: shop}
- name: append keeps all the values of a flag
  input: *pod
  mutations: [{type: strategicMergePatch, at: containers, inline: 'args: [{$patch: append}, --rename, a, eu, --bucket, eu]'}]
  want: {Pod/web/spec/containers/0/args: [--bucket, eu, --set, a=1, --rename, a, eu]}
- name: an empty list that is written for another key
  input: *pod
  spec: {values: {none: []}}
  mutations: [{type: goTemplate, target: {kind: Pod}, inline: 'spec: {volumes: [], tolerations: {{ toJson .values.none }}}'}]
  error: 'loses [key=gpu]'
- name: an empty list that an operation prints
  input: *pod
  spec: {values: {none: []}}
  mutations: [{type: jsonPatch, target: {kind: Pod}, patches: [{op: add, path: /spec/tolerations, value: '{{ toJson .values.none }}'}]}]
  error: 'loses [key=gpu]'
- name: a version keeps its last zero
  input: &app |
    {apiVersion: example.com/v1, kind: App, metadata: {name: a}, spec: {tag: 1.9, appVersion: 1, groups: [{rules: [{alert: A}]}, {rules: [{alert: B}]}]}}
  mutations:
  - {type: jsonPatch, patches: [{op: replace, path: /spec/tag, value: '{{ "1.10" }}'}]}
  - {type: goTemplate, inline: 'spec: {appVersion: {{ "2.0" }}}'}
  want: {App/a/spec/tag: "1.10", App/a/spec/appVersion: "2.0"}
- name: a match in one of the lists
  input: *app
  mutations: [{type: jsonPatch, patches: [{op: add, path: '/spec/groups/*/rules/*[alert=B]/for', value: 5m}]}]
  want: {App/a/spec/groups/0/rules/0/for: (absent), App/a/spec/groups/1/rules/0/for: 5m}
- name: a match in none of them
  input: *app
  mutations: [{type: jsonPatch, patches: [{op: add, path: '/spec/groups/*/rules/*[alert=C]/for', value: 5m}]}]
  error: not found
- name: a condition that YAML has emptied
  mutations: [{type: syncWave, target: {when: ""}, waveStrategy: {wave: 1}}]
  error: starts with ! needs quotes
- name: a new monitor may name the port of a sidecar
  input: '{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}'
  mutations:
  - type: create
    inline: '{apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: a}, spec: {selector: {matchLabels: {app: a}}, podMetricsEndpoints: [{port: proxy}]}}'
  want: {PodMonitor/a/spec/podMetricsEndpoints/0/port: proxy}
- name: an alias under the name that kustomize took away
  input: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: eu-a, annotations: {internal.config.kubernetes.io/previousNames: a, internal.config.kubernetes.io/previousNamespaces: default}}}
  mutations: [{type: create, inline: '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: new}}'}]
  want: {ConfigMap/a/data/a: new, ConfigMap/eu-a/data: (absent)}
- name: a selector under a wildcard passes over an element with no such list
  input: &sidecar |
    {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, args: [--save, "", --verbose, app.conf], env: [{name: LOG, value: info}]}, {name: b, image: b}]}}
  mutations: [{type: jsonPatch, patches: [{op: replace, path: '/spec/containers/*/env/*[name=LOG]/value', value: debug}]}]
  want: {Pod/a/spec/containers/0/env/0/value: debug}
- name: but still finds a slip
  input: *sidecar
  mutations: [{type: jsonPatch, patches: [{op: replace, path: '/spec/containers/*/env/*[name=LGO]/value', value: debug}]}]
  error: did you mean "LOG"
- name: a second value is added, and an operand is not repeated
  input: *sidecar
  mutations: [{type: strategicMergePatch, at: containers, inline: '{name: a, args: [{$patch: append}, --rename, A, "", --level, debug, app.conf]}'}]
  want: {Pod/a/spec/containers/0/args: [--save, "", --verbose, app.conf, --rename, A, "", --level, debug]}
- name: a filter that leaves nothing, beside an empty list that is written for the same key
  input: *pod
  mutations: [{type: celTransform, target: {kind: Pod}, inline: '{"spec": {"tolerations": has(values.none) ? [] : object.spec.tolerations.filter(t, false)}}'}]
  error: 'loses [key=gpu]'
- name: a written empty list, beside a loop for the same key
  input: *pod
  mutations: [{type: goTemplate, target: {kind: Pod}, inline: 'spec: {tolerations: {{ if true }}[]{{ else }}[{{ range .values.extra }}{key: a},{{ end }}]{{ end }}}'}]
  want: {Pod/web/spec/tolerations: []}
- name: a filter that leaves nothing inside an element
  input: *sidecar
  mutations:
  - type: celTransform
    inline: '{"spec": {"containers": object.spec.containers.map(c, c.transformMap(k, v, k == "env" ? dyn(v.filter(e, e.name == "LGO")) : v))}}'
  error: 'loses [name=a]/env/[name=LOG]'
- name: a loop over nothing in a string
  input: *pod
  mutations: [{type: goTemplate, target: {kind: ConfigMap}, inline: 'data: {a: "[{{ range .values.extra }}1,{{ end }}]"}'}]
  want: {ConfigMap/settings/data/a: '[]'}
- name: an init container is not deleted under containers
  input: &init |
    {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {initContainers: [{name: migrate, image: m}], containers: [{name: app, image: a}]}}
  mutations: [{type: strategicMergePatch, target: {kind: Pod}, inline: 'spec: {containers: [{name: migrate, $patch: delete}]}'}]
  error: 'that one is under initContainers'
- name: unless the patch has both lists
  input: *init
  mutations: [{type: strategicMergePatch, target: {kind: Pod}, inline: 'spec: {containers: [{name: migrate, $patch: delete}], initContainers: [{name: migrate, $patch: delete}]}'}]
  want: {Pod/a/spec/initContainers/0: (absent)}
- name: toYaml keeps what fromYaml could not show
  input: &embedded |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    data:
      app.yaml: |
        country: NO
        level: info
        proxy: null
        rules: [{name: a, min: 1.10}, {name: b, min: 1.20, key: !secret k}]
  mutations:
  - type: celTransform
    inline: '{"data": {"app.yaml": toYaml(fromYaml(object.data["app.yaml"]).transformMap(k, v, k == "level" ? dyn("debug") : v))}}'
  want: {ConfigMap/a/data/app.yaml: "country: NO\nlevel: debug\nproxy: null\nrules:\n- name: a\n  min: 1.10\n- name: b\n  key: !secret k\n  min: 1.20\n"}
- name: also of a part that is moved
  input: *embedded
  mutations: [{type: celTransform, inline: '{"data": {"b": toYaml({"only": fromYaml(object.data["app.yaml"]).rules.filter(r, r.name == "b")})}}'}]
  want: {ConfigMap/a/data/b: "only:\n- name: b\n  key: !secret k\n  min: 1.20\n"}
- name: but adds nothing to a new map
  input: *embedded
  mutations: [{type: celTransform, inline: '{"data": {"b": toYaml({"level": fromYaml(object.data["app.yaml"]).level})}}'}]
  want: {ConfigMap/a/data/b: "level: info\n"}
- name: createParents starts a document
  input: '{apiVersion: v1, kind: Secret, metadata: {name: a}}'
  mutations: [{type: jsonPatch, patches: [{op: add, path: /data/a.yaml/b/c, value: 1, createParents: true}]}]
  want: {Secret/a/data/a.yaml: YjoKICBjOiAxCg==}
- name: an empty namespace
  input: *pod
  spec: {values: {namespace: ""}}
  mutations: [{type: jsonPatch, patches: [{op: add, path: /metadata/namespace, value: '{{ .values.namespace }}'}]}]
  error: 'this is now empty'
- name: a flag that is given once for each setting
  input: *pod
  mutations: [{type: strategicMergePatch, at: containers, inline: 'args: [{$patch: flags}, --set, b=2]'}]
  error: 'has the flag "--set" for "a"'
- name: the same setting of such a flag
  input: *pod
  mutations: [{type: strategicMergePatch, at: containers, inline: 'args: [{$patch: flags}, --set, a=2]'}]
  want: {Pod/web/spec/containers/0/args: [--bucket, eu, --set, a=2]}
- name: a flag inside a script
  input: &lines |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec: {containers: [{name: sh, image: a, args: [exec app --level=info]}, {name: java, image: a, args: [-Xmx512m, -jar, app.jar]}]}
  mutations: [{type: strategicMergePatch, at: containers, inline: '{name: sh, args: [{$patch: flags}, --level=debug]}'}]
  error: 'is inside a script'
- name: options of the JVM go before its jar
  input: *lines
  mutations: [{type: strategicMergePatch, at: containers, inline: '{name: java, args: [{$patch: flags}, -Xmx1g, --port=80]}'}]
  want: {Pod/a/spec/containers/1/args: [-Xmx512m, -Xmx1g, -jar, app.jar, --port=80]}
- name: a number is sought among strings
  spec: {values: {pg: 17}}
  mutations: [{type: syncWave, if: 'values.pg in ["16", "17"]', waveStrategy: {wave: 1}}]
  error: spelt alike
- name: a value is sought in a list and a map
  input: *pod
  spec: {values: {pg: 17, on-call: {a: 1}}}
  mutations: [{type: celTransform, if: 'values.pg in [16, 17] && !(values.pg in [1]) && "a" in values["on-call"]', inline: '{"metadata": {"labels": {"a": "b"}}}'}]
  want: {Pod/web/metadata/labels/a: b}
- name: the pod of a Rollout
  input: '{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: a}, spec: {template: {spec: {containers: [{name: a, image: a}]}}}}'
  mutations: [{type: strategicMergePatch, at: containers, inline: 'resources: {limits: {memory: 512mb}}'}]
  error: 'did you mean "512Mi"'
