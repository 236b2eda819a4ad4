- name: a deleted target
  input: &linked |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: prod}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web, tier: front}}
        spec:
          containers:
          - name: web
            image: web
            ports: [{name: http, containerPort: 8080}]
            env:
            - {name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode}}}
            - {name: OLD, valueFrom: {configMapKeyRef: {name: settings, key: never-there}}}
            - {name: EXTRA, valueFrom: {configMapKeyRef: {name: settings, key: extra, optional: true}}}
            envFrom: [{secretRef: {name: login}}]
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: prod}, data: {mode: a, extra: b}}
    ---
    {apiVersion: v1, kind: Secret, metadata: {name: login, namespace: prod}, stringData: {password: hunter22}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: prod, labels: {app: web}}, spec: {selector: {app: web}, ports: [{name: www, port: 80, targetPort: http}]}}
    ---
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: prod}, spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}
    ---
    {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: prod}, spec: {minAvailable: 1, selector: {matchExpressions: [{key: tier, operator: In, values: [front]}]}}}
    ---
    {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: web, namespace: prod}, spec: {selector: {matchLabels: {app: web}}}}
  mutations:
  - {type: strategicMergePatch, target: {kind: Secret}, inline: ['$patch: delete']}
  error: 'this names Secret/prod/login, which is no longer deployed'
- name: the mutation that deleted it may allow that
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Secret}, allow: [broken], inline: ['$patch: delete']}
  - {type: strategicMergePatch, target: {kind: Deployment}, inline: ['spec: {template: {spec: {containers: [{name: web, image: other}]}}}']}
  want: {Secret/login/kind: (absent)}
- name: another mutation may not
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Deployment}, allow: [broken], inline: ['spec: {template: {spec: {containers: [{name: web, image: other}]}}}']}
  - {type: strategicMergePatch, target: {kind: Secret}, inline: ['$patch: delete']}
  error: 'mutations[1]'
- name: an operator makes the deleted Secret
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Secret}, inline: ['$patch: delete']}
  - {type: create, inline: ['{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: login, namespace: prod}}']}
  want: {Secret/login/kind: (absent)}
- name: the referrers are deleted too
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Secret|Deployment|Service|Ingress|PodDisruptionBudget|ServiceMonitor}, inline: ['$patch: delete']}
  want: {Secret/login/kind: (absent)}
- name: a rename that references do not follow
  input: *linked
  mutations:
  - {type: jsonPatch, target: {kind: Secret}, patches: [{op: replace, path: /metadata/name, value: other}]}
  spec: {followReferences: false}
  error: 'which is now Secret/prod/other'
- name: a target in another namespace
  input: *linked
  mutations:
  - {type: jsonPatch, target: {kind: Secret}, patches: [{op: replace, path: /metadata/namespace, value: other}]}
  error: 'from which it cannot use Secret/other/login'
- name: a reference to an object that is not here
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Deployment}, inline: ['spec: {template: {spec: {containers: [{name: web, envFrom: [{secretRef: {name: "from-vault"}}]}]}}}']}
  want: {Deployment/web/spec/template/spec/containers/0/envFrom/0/secretRef/name: from-vault}
- name: a reference that holds a variable
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Deployment}, inline: ['spec: {template: {spec: {containers: [{name: web, envFrom: [{secretRef: {name: "${login}"}}]}]}}}']}
  want: {Deployment/web/spec/template/spec/containers/0/envFrom/0/secretRef/name: "${login}"}
- name: a misspelt reference
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Deployment}, inline: ['spec: {template: {spec: {containers: [{name: web, envFrom: [{secretRef: {name: "logni"}}]}]}}}']}
  error: 'did you mean "login"'
- name: a key that is gone
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: ConfigMap}, inline: ['data: {mode: null, mods: a}']}
  error: 'has no key "mode"; it has [extra, mods]; did you mean "mods"'
- name: a lost key is not blamed on a later rename
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: ConfigMap}, inline: ['data: {mode: null}']}
  - {type: jsonPatch, target: {kind: ConfigMap}, patches: [{op: replace, path: /metadata/name, value: other}]}
  error: 'mutations[0]'
- name: an optional key, and one that was never there
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: ConfigMap}, inline: ['data: {extra: null}']}
  want: {ConfigMap/settings/data: {mode: a}}
- name: a new reference to a key that is not there
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Deployment}, inline: ['spec: {template: {spec: {containers: [{name: web, env: [{name: P, valueFrom: {secretKeyRef: {name: login, key: pasword}}}]}]}}}']}
  error: 'did you mean "password"'
- name: a Service port that is gone
  input: *linked
  mutations:
  - {type: jsonPatch, target: {kind: Service}, patches: [{op: replace, path: /spec/ports/0/port, value: 81}]}
  error: 'has no port "80"; it has [www, 81]'
- name: a targetPort that is gone
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Deployment}, inline: ['spec: {template: {spec: {containers: [{name: web, ports: [{containerPort: 8080, name: web}]}]}}}']}
  error: 'has a port named "http"; Deployment/prod/web has [web]'
- name: a selector that is changed
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Service}, inline: ['spec: {selector: {track: stable}}']}
  error: 'whose Pod labels are [app=web, tier=front]'
- name: a selector of a label that a controller adds
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Service}, inline: ['spec: {selector: {pod-template-hash: abc}}']}
  want: {Service/web/spec/selector/pod-template-hash: abc}
- name: a pod label that is changed
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Deployment}, inline: ['spec: {template: {metadata: {labels: {tier: back}}}}']}
  error: 'this selects no Pod any more'
- name: a Service label that is changed
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Service}, inline: ['metadata: {labels: {app: other}}']}
  error: 'this selects no Service any more'
- name: a selector and labels that change together
  input: *linked
  mutations:
  - {type: strategicMergePatch, target: {kind: Service}, inline: ['spec: {selector: {track: stable}}']}
  - {type: strategicMergePatch, target: {kind: Deployment}, inline: ['spec: {template: {metadata: {labels: {track: stable}}}}']}
  want: {Service/web/spec/selector/track: stable}
- name: an added label that a selector excludes
  input: &excluding |
    {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: 1, selector: {matchExpressions: [{key: track, operator: NotIn, values: [canary]}]}}}
    ---
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}}}
    ---
    {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: web}, spec: {podSelector: {matchExpressions: [{key: open, operator: DoesNotExist}]}}}
  mutations:
  - {type: strategicMergePatch, at: podTemplate, inline: ['metadata: {labels: {track: canary}}']}
  error: 'PodDisruptionBudget/web: /spec/selector: this selects no Pod any more'
- name: and one that a later selector wants absent
  input: *excluding
  mutations:
  - {type: strategicMergePatch, at: podTemplate, inline: ['metadata: {labels: {open: "yes"}}']}
  error: 'NetworkPolicy/web: /spec/podSelector: this selects no Pod any more'
- name: another value of that label is not excluded
  input: *excluding
  mutations:
  - {type: strategicMergePatch, at: podTemplate, inline: ['metadata: {labels: {track: stable}}']}
  want: {Deployment/web/spec/template/metadata/labels/track: stable}
- name: a key that is mounted by itself
  input: &watched |
    apiVersion: v1
    kind: Pod
    metadata: {name: web, namespace: prod, labels: {app: web}}
    spec:
      containers:
      - name: web
        image: web
        ports: [{name: metrics, containerPort: 1}, {name: admin, containerPort: 2}, {name: drain, containerPort: 3}]
        lifecycle: {preStop: {httpGet: {port: drain}}}
        volumeMounts: [{name: config, mountPath: /app.yaml, subPath: app.yaml}]
      volumes: [{name: config, configMap: {name: settings}}]
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: prod}, data: {app.yaml: a, other: b}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: prod, labels: {app: web}}, spec: {ports: [{name: www, port: 80}]}}
    ---
    {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: web, namespace: prod},
     spec: {selector: {matchLabels: {app: web}}, namespaceSelector: {matchNames: [prod]}, endpoints: [{port: www}]}}
    ---
    {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: web, namespace: prod}, spec: {selector: {matchLabels: {app: web}}, podMetricsEndpoints: [{port: metrics}]}}
    ---
    {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: web, namespace: prod}, spec: {podSelector: {matchLabels: {app: web}}, ingress: [{ports: [{port: admin}]}]}}
    ---
    {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: shop, namespace: prod}, spec: {strategy: {blueGreen: {activeService: web}}}}
    ---
    {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: shop, namespace: prod}, spec: {maxReplicas: 2, scaleTargetRef: {kind: Rollout, name: shop}}}
  mutations: [{type: jsonPatch, target: {kind: ConfigMap}, patches: [{op: remove, path: /data/app.yaml}]}]
  error: 'ConfigMap/prod/settings has no key "app.yaml"'
- name: a key that is not mounted
  input: *watched
  mutations: [{type: jsonPatch, target: {kind: ConfigMap}, patches: [{op: remove, path: /data/other}]}]
  want: {ConfigMap/settings/data/other: (absent)}
- name: the port of a ServiceMonitor
  input: *watched
  mutations: [{type: jsonPatch, target: {kind: Service}, patches: [{op: replace, path: /spec/ports/0/name, value: http}]}]
  error: 'no Service that this selects has a port named "www"'
- name: the port of a PodMonitor
  input: *watched
  mutations: [{type: jsonPatch, target: {kind: Pod}, patches: [{op: replace, path: /spec/containers/0/ports/0/name, value: http}]}]
  error: 'no Pod that this selects has a port named "metrics"'
- name: the port of a network policy
  input: *watched
  mutations: [{type: jsonPatch, target: {kind: Pod}, patches: [{op: replace, path: /spec/containers/0/ports/1/name, value: http}]}]
  error: 'no Pod that this selects has a port named "admin"'
- name: the port of a hook
  input: *watched
  mutations: [{type: jsonPatch, target: {kind: Pod}, patches: [{op: replace, path: /spec/containers/0/ports/2/name, value: http}]}]
  error: 'the container has no port named "drain"'
- name: a monitor that names the old namespace
  input: *watched
  mutations: [{type: jsonPatch, patches: [{op: add, path: /metadata/namespace, value: shop}]}]
  error: 'a namespace that spec.namespaceSelector does not name'
- name: unless that is changed too
  input: *watched
  mutations:
  - {type: jsonPatch, patches: [{op: add, path: /metadata/namespace, value: shop}]}
  - {type: jsonPatch, target: {kind: ServiceMonitor}, patches: [{op: replace, path: /spec/namespaceSelector/matchNames, value: [shop]}]}
  want: {Service/web/metadata/namespace: shop}
- name: a Rollout follows its Service
  input: *watched
  mutations: [{type: jsonPatch, target: {kind: Service}, patches: [{op: replace, path: /metadata/name, value: eu-web}]}]
  want: {Rollout/shop/spec/strategy/blueGreen/activeService: eu-web}
- name: a misspelt kind in a reference
  input: *watched
  mutations: [{type: jsonPatch, target: {kind: HorizontalPodAutoscaler}, patches: [{op: replace, path: /spec/scaleTargetRef/kind, value: Rolout}]}]
  error: 'did you mean "Rollout"'
- name: a renamed ExternalSecret makes another Secret
  input: |
    {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: db}}
    ---
    {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: web, envFrom: [{secretRef: {name: db}}]}]}}
  mutations: [{type: jsonPatch, patches: [{op: replace, path: /metadata/name, value: 'eu-{{ .object.metadata.name }}'}]}]
  error: 'this names the Secret of ExternalSecret/db, which is now called "eu-db"'
- name: a renamed Namespace leaves its objects behind
  input: &housed |
    {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop}}
  mutations: [{type: jsonPatch, target: {kind: Namespace}, patches: [{op: replace, path: /metadata/name, value: eu-shop}]}]
  error: 'ConfigMap/shop/a is still in the namespace "shop"'
- name: unless they move too
  input: *housed
  mutations:
  - {type: jsonPatch, target: {kind: Namespace}, patches: [{op: replace, path: /metadata/name, value: eu-shop}]}
  - {type: jsonPatch, patches: [{op: add, path: /metadata/namespace, value: eu-shop}]}
  want: {ConfigMap/a/metadata/namespace: eu-shop}
- name: a Namespace may be deleted
  input: *housed
  mutations: [{type: strategicMergePatch, target: {kind: Namespace}, inline: '$patch: delete'}]
  want: {ConfigMap/a/metadata/namespace: shop}
- name: the listener of a route
  input: &routed |
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge}, spec: {listeners: [{name: http}, {name: https}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web}, spec: {parentRefs: [{name: edge, sectionName: https}]}}
  mutations: [{type: jsonPatch, target: {kind: Gateway}, patches: [{op: replace, path: /spec/listeners/1/name, value: tls}]}]
  error: 'Gateway/edge has no listener "https"'
- name: a listener that no route names
  input: *routed
  mutations: [{type: jsonPatch, target: {kind: Gateway}, patches: [{op: remove, path: /spec/listeners/0}]}]
  want: {Gateway/edge/spec/listeners/0/name: https}
- name: the peer of a network policy
  input: &fenced |
    {apiVersion: v1, kind: Pod, metadata: {name: web, labels: {app: web}}, spec: {containers: [{name: a, image: a}]}}
    ---
    {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: db}, spec: {podSelector: {}, ingress: [{from: [{podSelector: {matchLabels: {app: web}}}]}]}}
  mutations: [{type: jsonPatch, target: {kind: Pod}, patches: [{op: replace, path: /metadata/labels/app, value: front}]}]
  error: 'this selects no Pod any more; it selected Pod/web'
- name: a peer for the new label beside the old
  input: *fenced
  mutations:
  - {type: jsonPatch, target: {kind: Pod}, patches: [{op: replace, path: /metadata/labels/app, value: front}]}
  - {type: jsonPatch, target: {kind: NetworkPolicy}, patches: [{op: add, path: /spec/ingress/0/from/-, value: {podSelector: {matchLabels: {app: front}}}}]}
  want: {Pod/web/metadata/labels/app: front}
- name: a peer may be deleted
  input: *fenced
  mutations: [{type: strategicMergePatch, target: {kind: Pod}, inline: '$patch: delete'}]
  want: {NetworkPolicy/db/spec/podSelector: {}}
- name: the Secrets of operators follow
  input: |
    {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {token: t}}
    ---
    {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: m}, spec: {endpoints: [{bearerTokenSecret: {name: a, key: token}}]}}
    ---
    {apiVersion: monitoring.coreos.com/v1, kind: Alertmanager, metadata: {name: m}, spec: {configSecret: a, secrets: [other, a], configMaps: [a]}}
    ---
    {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: m}, spec: {ca: {secretName: a}}}
    ---
    {apiVersion: keda.sh/v1alpha1, kind: TriggerAuthentication, metadata: {name: m}, spec: {secretTargetRef: [{parameter: p, name: a, key: token}]}}
  mutations: [{type: jsonPatch, target: {kind: Secret}, patches: [{op: replace, path: /metadata/name, value: b}]}]
  want:
    ServiceMonitor/m/spec/endpoints/0/bearerTokenSecret/name: b
    Alertmanager/m/spec: {configSecret: b, secrets: [other, b], configMaps: [a]}
    Issuer/m/spec/ca/secretName: b
    TriggerAuthentication/m/spec/secretTargetRef/0/name: b
