# Comments everywhere.
apiVersion: v1 # after a scalar
kind:   Pod
metadata: # after a key
  # above the first entry
  name: 'it''s'

  labels: {app: web, "tier": gold}   # after a flow map
spec:
  containers:
  # about the first
  - name: app # on a dash line
    # between entries
    args: [--a, "--b=c", 'd']
    env:
      - {name: A, value: "1"}
      -   name: B
          value: two
            lines
  - # before the first key
    name: sidecar
    ports:
    - - 1
      - 2
    -
    - []
  empty:
  nothing: {}
# at the end
---
wide:
    map:
        a: 1
        b: "é🙂 \" \\"
    list:
        - é: [é, {é: é}]
          x: 0440
        - yes
---
anchors:
  base: &base
    a: &one 1
    b: &list [x, *one]
  copy: *base
  child:
    <<: *base
    b: own
  late:
    a: shadowed
    <<: *base
  several:
    <<: [*base, {c: 3}]
    d: *list
  flow: {<<: *base, e: *one}
  elements:
  - &first
    name: a
  - *first
  - <<: *first
    other: &one 2
  - *one
---
blocks:
  literal: | # on the header
    one
      two

    three
  stripped: |-
    # not a comment

  folded: >
    a
    b
  # a comment
  indented: |2
      deep
    shallow
  list:
  - |
    in a list
  - >-
    last
after: 1
---
kept: |+
  text

next: 1
---
flows:
  lines: [
    a, # about a
    # about b
    b,
    {c: d},
  ]
  spaced: { a: 1, b: [ 2, 3 ] }
  tight: {"a":1,"b":[2,3]}
  bare: {a, b: , c: 1}
  pair: [a: b, c]
  commaFirst: [ a
    , b
    ]
---
odd:
  ? explicit
  : value
  ? lonely
  &key anchored: 1
  tagged: !!str 12
  map: !!map
    a: b
  53: integer key
  "quoted key" : spaced colon
  below:
    a plain scalar
---
{
  "json": {
    "a": [1, 2.5, null],
    "b": "x\/y \ud83d\ude42",
    "c": {}
  },
  "list": [
    {"name": "a"},
    {"name": "b"}
  ]
}
---
{"tight":{"a":[1,2],"b":true},"c":"d"}
---
{flow: root, with: [1, 2]}
---
- a: 1
- b
---
last: |
  ends the text
