- object: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replicas: 1, selector: {matchLabels: {app: a}},
     template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: one}]}}}}
  edits: [['app: a', 'app: b'], [one, two], ['replicas: 1', 'replicas: 2']]
- object: |
    {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: a}, spec: {selector: {matchLabels: {app: a}},
     template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: one}]}}}}
  edits: [['app: a', 'app: b'], [one, two]]
- object: |
    {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: {selector: {matchLabels: {app: a}},
     template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: one}]}}}}
  edits: [['app: a', 'app: b'], [one, two]]
- object: |
    {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {serviceName: db, podManagementPolicy: Parallel,
     revisionHistoryLimit: 3, minReadySeconds: 1, selector: {matchLabels: {app: a}},
     volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],
     template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: one}]}}}}
  edits: [['app: a', 'app: b'], [one, two], [db, other], [Parallel, OrderedReady], [1Gi, 2Gi], ['Limit: 3', 'Limit: 4'], ['Seconds: 1', 'Seconds: 2']]
- object: |
    {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {completions: 2, parallelism: 1, backoffLimit: 1, completionMode: NonIndexed,
     template: {spec: {restartPolicy: Never, containers: [{name: a, image: one}]}}}}
  edits: [[one, two], [NonIndexed, Indexed], ['completions: 2', 'completions: 3'], ['parallelism: 1', 'parallelism: 2'], ['Limit: 1', 'Limit: 2']]
- object: |
    {apiVersion: batch/v1, kind: Job, metadata: {name: b}, spec: {completions: 2, parallelism: 2, completionMode: Indexed, backoffLimitPerIndex: 1,
     template: {spec: {restartPolicy: Never, containers: [{name: a, image: one}]}}}}
  edits: [[': 2', ': 3'], ['Index: 1', 'Index: 2']]
- object: |
    {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {tolerations: [{key: a, operator: Exists}], containers: [{name: a, image: one, args: [x]}]}}
  edits: [[one, two], ['[x]', '[z]']]
- object: |
    {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: LoadBalancer, loadBalancerClass: a.example/one, clusterIP: 10.96.0.50, ports: [{port: 80}]}}
  edits: [['0.50', '0.51'], ['80', '81'], [one, two]]
- object: '{apiVersion: v1, kind: Secret, metadata: {name: a}, type: one, stringData: {a: old}}'
  edits: [[one, two], [old, new]]
- object: '{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: one}}, immutable: true, data: {a: old}}'
  edits: [[one, two], [old, new], ['true', 'false']]
- object: '{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {pods: 7}, scopes: [Terminating]}}'
  edits: [[Terminating, NotTerminating], ['7', '8']]
- object: |
    {apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], volumeMode: Filesystem,
     csi: {driver: a.example, volumeHandle: one}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]}}}}
  edits: [['Handle: one', 'Handle: two'], [Filesystem, Block], [1Gi, 2Gi], [zone, rack]]
- object: |
    {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {storageClassName: one, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
  edits: [[one, two], [Once, Many]]
- object: |
    {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, subjects: [{kind: ServiceAccount, name: old}],
     roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: one}}
  edits: [[one, two], [old, new]]
- object: |
    {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: one}}
  edits: [[one, two]]
- object: |
    {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: a}, provisioner: a.example/old, parameters: {a: first},
     reclaimPolicy: Delete, volumeBindingMode: Immediate, allowVolumeExpansion: true}
  edits: [[old, new], [first, second], [Delete, Retain], [Immediate, WaitForFirstConsumer], ['true', 'false']]
- object: '{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a}, spec: {attachRequired: true, podInfoOnMount: false, volumeLifecycleModes: [Persistent]}}'
  edits: [['true', 'false'], ['false', 'true'], [Persistent, Ephemeral]]
- object: '{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, value: 77, preemptionPolicy: Never, description: one}'
  edits: [['77', '78'], [Never, PreemptLowerPriority], [one, two]]
- object: '{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: a}, spec: {controller: a.example/one}}'
  edits: [[one, two]]
- object: '{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: a}, handler: one}'
  edits: [[one, two]]
- object: '{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: a}, addressType: IPv4, endpoints: []}'
  edits: [[IPv4, IPv6]]
