- name: podTemplate reaches workloads, custom resources and bare Pods
  input: &pods |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: a, image: a}]}}}}
    ---
    {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: fn}, spec: {template: {spec: {containers: [{image: a}]}}}}
    ---
    {apiVersion: example.com/v1, kind: Agent, metadata: {name: flat}, spec: {containers: [{name: a, image: a}]}}
    ---
    {apiVersion: v1, kind: Pod, metadata: {name: one, namespace: shop, labels: {old: x}}, spec: {containers: [{name: a, image: a}]}}
  mutations: [{type: strategicMergePatch, at: podTemplate, inline: 'metadata: {labels: {team: shop}}'}]
  want:
    Deployment/web/spec/template/metadata: {labels: {team: shop}}
    Deployment/web/metadata: {name: web}
    Service/fn/spec/template/metadata: {labels: {team: shop}}
    Agent/flat/metadata: {name: flat}
    Pod/one/metadata/labels: {old: x, team: shop}
- name: a Pod keeps its identity when its template's metadata is replaced
  input: *pods
  mutations: [{type: jsonPatch, at: podTemplate, target: {kind: Pod}, patches: [{op: replace, path: /metadata, value: {labels: {a: b}}}]}]
  want: {Pod/one/metadata: {name: one, namespace: shop, labels: {a: b}}}
- name: a Pod is not renamed through its template
  input: *pods
  mutations: [{type: strategicMergePatch, at: podTemplate, inline: 'metadata: {name: other}'}]
  error: cannot change the kind, name or namespace of a Pod
- name: a target with no pod template says so
  input: *pods
  mutations: [{type: strategicMergePatch, at: podTemplate, target: {kind: Agent}, inline: 'metadata: {labels: {a: b}}'}]
  error: matches no object that has a pod template

- name: a new registry moves every image, and nothing that only looks like one
  input: &images |
    apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {image: web}}
    spec:
      containers:
      - name: db
        image: postgres:17
        args: [--helper=quay.io/a/b:1, "localhost:8080", "db.example.com:5432", "https://example.com/a:1", example.com/path, "example.com/gpu:NoSchedule"]
        env: [{name: HELPER, value: "localhost:5000/c:2"}]
      - {name: pinned, image: "ghcr.io/shop/web:1@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
      - {name: istio, image: auto}
      - {name: whole, image: "${IMAGE:=a/b:1}"}
      - {name: part, image: "${REGISTRY}/app:${TAG:-1}"}
    status: {containerStatuses: [{image: "postgres:17"}]}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: conf}, data: {image: "postgres:17"}}
  mutations: [{type: strategicMergePatch, at: images, inline: 'registry: m.example'}]
  want:
    Pod/web/spec/containers/0/image: m.example/library/postgres:17
    Pod/web/spec/containers/0/args: [--helper=m.example/a/b:1, "localhost:8080", "db.example.com:5432", "https://example.com/a:1", example.com/path, "example.com/gpu:NoSchedule"]
    Pod/web/spec/containers/0/env/0/value: m.example/c:2
    Pod/web/spec/containers/1/image: m.example/shop/web:1@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    Pod/web/spec/containers/2/image: auto
    Pod/web/spec/containers/3/image: ${IMAGE:=a/b:1}
    Pod/web/spec/containers/4/image: m.example/app:${TAG:-1}
    Pod/web/metadata/labels/image: web
    Pod/web/status/containerStatuses/0/image: postgres:17
    ConfigMap/conf/data/image: postgres:17
- name: an image that is under a registry's path is not moved again
  input: *images
  mutations: [&hub {type: strategicMergePatch, at: images, inline: 'registry: m.example/hub'}, *hub]
  want: {Pod/web/spec/containers/0/image: "m.example/hub/library/postgres:17"}
- name: a name chooses an image, a printed tag is a string, and a new tag drops the digest
  input: *images
  mutations:
  - {type: strategicMergePatch, at: images, template: true, inline: ["name: postgres\ntag: {{ .cluster.version }}", '{name: ghcr.io/shop/web, tag: v2}']}
  want: {Pod/web/spec/containers/0/image: "postgres:1.10", Pod/web/spec/containers/1/image: "ghcr.io/shop/web:v2", Pod/web/spec/containers/0/env/0/value: "localhost:5000/c:2"}
- name: a digest that is given stays beside a new tag
  input: *images
  mutations: [{type: strategicMergePatch, at: images, inline: '{name: ghcr.io/shop/web, tag: v2, digest: "sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}'}]
  want: {Pod/web/spec/containers/1/image: "ghcr.io/shop/web:v2@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
- name: every type of mutation changes images
  input: *images
  mutations:
  - {type: jsonPatch, at: images, target: {when: 'item.repository == "library/postgres"'}, patches: [{op: replace, path: /tag, value: "{{ .cluster.count }}"}]}
  - {type: celTransform, at: images, inline: 'item.name == "postgres" ? {"name": "quay.io/pg"} : {}'}
  - {type: goTemplate, at: images, target: {when: 'item.registry == "localhost:5000"'}, inline: 'repository: team/{{ .item.repository }}'}
  want: {Pod/web/spec/containers/0/image: "quay.io/pg:3", Pod/web/spec/containers/0/env/0/value: "localhost:5000/team/c:2"}
- name: a name that no image has gets the near one
  input: *images
  mutations: [{type: strategicMergePatch, at: images, inline: '{name: shop/web, tag: v2}'}]
  error: no object has an image named "shop/web"; did you mean "ghcr.io/shop/web"?
- name: a bare number is no tag
  input: *images
  mutations: [{type: strategicMergePatch, at: images, inline: '{name: postgres, tag: 1.2}'}]
  error: "/spec/containers/[name=db]/image: the tag must be a string, not a decimal number (1.2); put it in quotes"
- name: an image has five fields
  input: *images
  mutations: [{type: strategicMergePatch, at: images, inline: '{name: postgres, newTag: v2}'}]
  error: an image has no field "newTag"
- name: an image is not deleted
  input: *images
  mutations: [{type: strategicMergePatch, at: images, inline: '{name: postgres, $patch: delete}'}]
  error: an image cannot be deleted
- name: a registry is a host
  input: *images
  mutations: [{type: strategicMergePatch, at: images, inline: 'registry: mirror'}]
  error: '"mirror" is no registry'
- name: a repository has no host
  input: *images
  mutations: [{type: strategicMergePatch, at: images, inline: '{name: postgres, repository: quay.io/pg}'}]
  error: give that as registry
- name: a name has no tag
  input: *images
  mutations: [{type: celTransform, at: images, inline: '{"name": "a:1"}'}]
  error: '"a:1" is no image name'
- name: an empty tag is not latest
  input: *images
  mutations: [{type: strategicMergePatch, at: images, inline: '{name: postgres, tag: ""}'}]
  error: the new tag is empty
- name: a variable that stands for a whole image takes no tag
  input: *images
  mutations: [{type: strategicMergePatch, at: images, inline: 'tag: v2'}]
  error: stands for a whole image

- name: substitute replaces each match, in lists, documents and base64
  input: &texts |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: conf, finalizers: [example.com/a, other.io/b]}
    data:
      app.ini: "a = 1\nb = 2\n"
      app.yaml: "url: !Sub http://old/x # kept\n"
    ---
    {apiVersion: v1, kind: Secret, metadata: {name: login}, data: {dsn: aHVudGVyMkBvbGQ=}}
  mutations:
  - type: jsonPatch
    target: {kind: ConfigMap}
    patches:
    - {op: substitute, path: /data/app.ini, pattern: '(?m)^(?P<key>\w) = (\d)', value: '$key = $$${2}0'}
    - {op: substitute, path: /data/app.yaml/url, pattern: old, value: new}
    - {op: substitute, path: /metadata/finalizers/*, pattern: other, value: next}
    - {op: substitute, path: /data/app.ini, pattern: absent, value: "", optional: true}
  - {type: jsonPatch, target: {kind: Secret}, patches: [{op: substitute, path: /data/dsn, pattern: '.*@', value: ""}]}
  want:
    ConfigMap/conf/data: {app.ini: "a = $10\nb = $20\n", app.yaml: "url: !Sub http://new/x # kept\n"}
    ConfigMap/conf/metadata/finalizers: [example.com/a, next.io/b]
    Secret/login/data/dsn: b2xk
- name: what a template prints into a substitute stays text
  input: *texts
  mutations:
  - type: jsonPatch
    target: {kind: ConfigMap}
    patches:
    - {op: substitute, path: /data/app.ini, pattern: '(a = )1', value: '$1{{ .cluster.count }}{{ "$1" }}'}
    - {op: substitute, path: /data/app.ini, pattern: '{{ "." }}|b', value: c}
  want: {ConfigMap/conf/data/app.ini: "a = 3$1\nc = 2\n"}
- name: a group that runs into text is an error
  mutations: [{type: jsonPatch, patches: [{op: substitute, path: /a, pattern: (a), value: $1x}]}]
  error: write ${1}x
- name: a name that is no group is an error
  mutations: [{type: jsonPatch, patches: [{op: substitute, path: /a, pattern: a, value: $host}]}]
  error: $host is no group of the pattern, which has 0; for a dollar, write $$
- name: a pattern must compile
  mutations: [{type: jsonPatch, patches: [{op: substitute, path: /a, pattern: (, value: a}]}]
  error: the pattern is not RE2
- name: no match is an error
  input: *texts
  mutations: [{type: jsonPatch, target: {kind: ConfigMap}, patches: [{op: substitute, path: /data/app.ini, pattern: ^b, value: c}]}]
  error: "/data/app.ini: the pattern `^b` matches nothing; for ^ and $ to match at each line, start it with (?m)"
- name: a pattern for a Secret is withheld
  input: *texts
  mutations: [{type: jsonPatch, target: {kind: Secret}, patches: [{op: substitute, path: /data/dsn, pattern: hunter22, value: c}]}]
  error: matches nothing
- name: a substitute cannot grow without bound
  input: *texts
  mutations:
  - {type: jsonPatch, target: {kind: ConfigMap}, patches: [&grow {op: substitute, path: /data/app.ini, pattern: '(?s).', value: '{{ printf "%5000s" "" }}'}, *grow]}
  error: limit of 16 MiB
