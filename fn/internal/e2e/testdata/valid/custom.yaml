apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [listeners]
            x-kubernetes-validations:
            - {rule: self.minReplicas <= self.maxReplicas, message: minReplicas must not exceed maxReplicas}
            - {rule: "self.mode != 'Durable' || has(self.storage)", message: a durable queue needs storage}
            properties:
              mode: {type: string, enum: [Memory, Durable], default: Memory}
              minReplicas: {type: integer, format: int32, minimum: 1, default: 1}
              maxReplicas: {type: integer, format: int32, maximum: 100, default: 3}
              paused: {type: boolean}
              description: {type: string, maxLength: 80, nullable: true}
              sampling: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 1}
              id: {type: string, format: uuid}
              expires: {type: string, format: date-time}
              key: {type: string, format: byte}
              retention:
                type: string
                maxLength: 16
                x-kubernetes-validations: [{rule: duration(self) >= duration('1m')}]
              maxUnavailable: {x-kubernetes-int-or-string: true}
              storage:
                type: object
                required: [size]
                properties:
                  size: {type: string, pattern: "^[0-9]+(Mi|Gi)$"}
                  blockBytes: {type: integer, multipleOf: 512}
                  class: {type: string, minLength: 1, x-kubernetes-validations: [{rule: self == oldSelf}]}
              listeners:
                type: array
                minItems: 1
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a.name == b.name))", message: names must differ}]
                items:
                  type: object
                  required: [name, port]
                  x-kubernetes-validations: [{rule: "has(self.tls) == (self.protocol == 'TLS')", message: tls goes with the protocol TLS}]
                  properties:
                    name: {type: string, maxLength: 63, pattern: "^[a-z]([-a-z0-9]*[a-z0-9])?$"}
                    port: {type: integer, minimum: 1, maximum: 65535}
                    protocol: {type: string, enum: [TCP, TLS], default: TCP}
                    address: {type: string, format: ipv4}
                    tls:
                      type: object
                      oneOf: [{required: [secretName]}, {required: [issuer]}]
                      properties: {secretName: {type: string}, issuer: {type: string}}
              topics: {type: array, x-kubernetes-list-type: set, items: {type: string, minLength: 1}}
              allowed: {type: array, items: {type: string, format: cidr}}
              quotas: {type: object, maxProperties: 4, additionalProperties: {type: integer, minimum: 0}}
              options: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: example.com/v1
kind: Queue
metadata: {name: orders, namespace: shop, labels: {team: storefront}, annotations: {example.com/owner: checkout}}
spec:
  mode: Durable
  minReplicas: 4
  maxReplicas: 9
  description: Orders that wait for payment
  id: 3f2b8c1e-5d4a-4e7b-9a6c-0b1d2e3f4a5b
  retention: 72h
  maxUnavailable: 25%
  storage: {size: 20Gi, blockBytes: 4096, class: fast}
  listeners:
  - {name: plain, port: 5672, address: 192.0.2.10}
  - {name: secure, port: 5671, protocol: TLS, tls: {secretName: orders}}
  topics: [created, paid, shipped]
  quotas: {checkout: 500, reports: 20}
---
apiVersion: example.com/v1
kind: Queue
metadata: {name: events, namespace: shop, labels: {app.kubernetes.io/part-of: shop}}
spec:
  paused: false
  sampling: 0.25
  expires: "2030-06-01T12:00:00Z"
  key: ZXhhbXBsZQ==
  maxUnavailable: 1
  listeners:
  - {name: main, port: 9092, protocol: TCP}
  - {name: partners, port: 9092, protocol: TLS, tls: {issuer: internal}}
  allowed: [10.0.0.0/8, 192.0.2.0/24]
  options: {compression: zstd, batch: {size: 64, linger: 5ms}}
---
apiVersion: example.com/v1
kind: Queue
metadata: {name: mail.outgoing, namespace: office, finalizers: [example.com/drain]}
spec:
  mode: Memory
  minReplicas: 2
  maxReplicas: 2
  paused: true
  sampling: 1
  retention: 90s
  expires: "2031-01-15T08:30:00+01:00"
  storage: {size: 512Mi}
  listeners:
  - {name: submit, port: 587, protocol: TLS, address: 198.51.100.4, tls: {secretName: mail}}
  - {name: relay, port: 25}
  - {name: admin-api, port: 8025, protocol: TCP, address: 127.0.0.1}
  topics: [receipts, newsletters]
  allowed: ["2001:db8::/32"]
  quotas: {newsletters: 0}
