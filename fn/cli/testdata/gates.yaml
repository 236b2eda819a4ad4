# Each case runs `gates` at 2027-03-05T12:00:00Z, a Friday.

- name: age is open at its very end
  gates: "{name: a, age: 1h, since: 2027-03-05T11:00:00Z}"
  says: "Ready: 1 of 1 gate passed"
- name: age counts from --since first, and gives notBefore
  gates: "{name: a, age: 1h, since: 2020-01-01}"
  args: [--since, "2027-03-05T11:30:00Z", -o, yaml]
  exit: 3
  says: 'notBefore: "2027-03-05T12:30:00Z"'
- name: a closed age gate holds back the gates that call out
  gates: "{name: a, age: 1h, since: 2028-01-01}, {name: b, url: SERVER}"
  exit: 3
  says: unknown  not asked while the age gate "a" is closed
- name: the earliest of several windows gives notBefore
  gates: "{name: a, scheduled-time: [{start: '06:00', end: '09:00'}, {start: '15:00', end: '16:00', timeZone: Europe/Berlin, days: [Mon-Fri]}]}"
  exit: 3
  says: not before 2027-03-05T14:00:00Z

- name: a url that gives 200
  gates: "{name: a, url: 'SERVER/{{ .self.name }}'}"
  replies: {/shop: ok}
  says: 200 OK
- name: 204 is not 200
  gates: "{name: a, url: 'http://me:hunter2@HOST/?t=hunter2'}"
  replies: {/: 204}
  exit: 3
  says: 204 No Content, not 200
- name: a url's redirect is not followed
  gates: "{name: a, url: SERVER}"
  replies: {/: 302, /elsewhere: ok}
  exit: 3
  says: redirects are not followed
- name: no answer is unknown
  gates: "{name: a, url: 'http://me:hunter2@HOST', timeout: 20ms}"
  replies: {/: hang}
  exit: 4
  says: timed out after 20ms
- name: onUnknown lets it pass
  gates: "{name: a, age: 1h, onUnknown: allow}"
  args: [--strict]
  says: "passed by onUnknown: allow"
- name: closed counts before unknown
  gates: "{name: a, age: 1h}, {name: b, url: SERVER, onUnknown: allow}"
  exit: 3
  says: "Waiting: 0 of 2"

- name: inhibited alerts count, silenced and other ones do not
  gates: "{name: a, prometheus-alerts: [A, B, C, D], matchLabels: {env: prod}}"
  args: [--alertmanager, SERVER/prefix/]
  replies:
    /prefix/api/v2/alerts:
    - {labels: {alertname: A, env: prod}, status: {silencedBy: [x]}}
    - {labels: {alertname: B, env: prod}, status: {inhibitedBy: [x]}}
    - {labels: {alertname: C, env: test}}
    - {labels: {alertname: E, env: prod}}
  exit: 3
  says: "firing: B\n"
- name: another environment's heartbeat is none
  gates: "{name: a, prometheus-alerts: [A], alertmanager: SERVER, heartbeat: Watchdog, matchLabels: {env: prod}}"
  replies: {/api/v2/alerts: [{labels: {alertname: Watchdog, env: test}}]}
  exit: 4
  says: the heartbeat Watchdog is not there
- name: HTML in place of alerts
  gates: &alerts "{name: a, prometheus-alerts: [A], alertmanager: SERVER}"
  replies: {/api/v2/alerts: <html>}
  exit: 4
  says: gave HTML, not a JSON list of alerts
- {name: null in place of alerts, gates: *alerts, replies: {/api/v2/alerts: "null"}, exit: 4, says: not a JSON list}
- {name: an empty reply, gates: *alerts, replies: {/api/v2/alerts: ""}, exit: 4, says: gave nothing}
- {name: a list of something else, gates: *alerts, replies: {/api/v2/alerts: [{id: 1}]}, exit: 4, says: not a JSON list}
- {name: no Alertmanager, gates: "{name: a, prometheus-alerts: [A]}", exit: 4, says: pass --alertmanager}

- name: blocks that follow each other give one notBefore
  gates: "{name: a, blocklist: [all, shop]}"
  support: &freezes |
    apiVersion: release-fn.dev/v1alpha1
    kind: Blocklist
    metadata: {name: freezes}
    spec:
      blocks:
      - {name: all, reason: audit, until: 2027-03-06}
      - {name: shop, from: 2027-03-06, until: 2027-03-08}
      - {name: past, until: "2027-03-05T12:00:00Z"}
  exit: 3
  says: all is blocked until 2027-03-06T00:00:00Z (audit); not before 2027-03-08T00:00:00Z
- {name: past and future blocks, gates: "{name: a, blocklist: [shop, past, other]}", support: *freezes, says: not blocked}
- {name: a stored Blocklist, gates: "{name: a, blocklist: [all], store: SERVER}", replies: {/: *freezes}, exit: 3, says: (audit)}
- {name: a store that gives something else, gates: "{name: a, blocklist: [all], store: SERVER}", replies: {/: {}}, exit: 4, says: not a Blocklist}
- name: a Gate blocks its name
  gates: "{name: a, blocklist: [smoke]}"
  support: &smoke "{apiVersion: release-fn.dev/v1alpha1, kind: Gate, metadata: {name: smoke}, spec: {url: SERVER}}"
  exit: 3
  says: smoke is blocked by its Gate, which is closed
- {name: a name that nothing could block, gates: "{name: a, blocklist: [smoke, other]}", support: *smoke, replies: {/: ok}, exit: 4, says: no Gate named other}

- name: a CVE in two packages counts once
  gates: &scan "{name: a, security: {url: SERVER, cves: {high: 1}}}"
  images: [nginx:1]
  replies:
    /: &trivy
      SchemaVersion: 2
      ArtifactName: image.tar
      CreatedAt: "2027-03-01T00:00:00Z"
      Metadata: {RepoTags: [docker.io/library/nginx:1]}
      Results:
      - Vulnerabilities: [{VulnerabilityID: CVE-1, Severity: HIGH}, {VulnerabilityID: CVE-2, Severity: LOW}]
      - Vulnerabilities: [{VulnerabilityID: CVE-1, Severity: HIGH}]
  says: nginx:1 is within the limits
- name: an unlisted higher severity allows none
  gates: "{name: a, security: {url: SERVER, cves: {medium: 9}}}"
  replies: {/: *trivy}
  exit: 3
  says: "1 high where 0 may be: CVE-1"
- {name: a report for another tag, gates: *scan, images: [nginx:2], replies: {/: *trivy}, exit: 4, says: no report is for nginx:2}
- {name: each image needs a report, gates: *scan, images: [nginx:1, redis], replies: {/: *trivy}, exit: 4, says: no report is for redis}
- name: images chooses which
  gates: "{name: a, security: {url: SERVER, cves: {high: 1}, images: ['ngi*']}}"
  images: [nginx:1, redis]
  replies: {/: *trivy}
  says: within the limits
- name: images that chooses none
  gates: "{name: a, security: {url: SERVER, cves: {high: 1}, images: [ngnix]}}"
  images: [nginx:1]
  exit: 4
  says: images matches none
- name: a stale report
  gates: "{name: a, security: {url: SERVER, cves: {high: 1}, maxAge: 24h}}"
  replies: {/: *trivy}
  exit: 4
  says: is stale
- name: one request for each image, and an advisory counts as its CVE
  gates: "{name: a, security: {url: 'SERVER/{{ .image }}', cves: {high: 1}, ignore: [{id: CVE-4}, {id: CVE-5, until: 2027-03-05}]}}"
  images: [nginx:1, "r.example.com/a:1@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"]
  replies:
    /nginx%3A1: *trivy
    /r.example.com%2Fa%3A1%40sha256%3Aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa:
      source: {target: {userInput: a, repoDigests: ["r.example.com/a@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"]}}
      matches:
      - {vulnerability: {id: GHSA-x, severity: High}, relatedVulnerabilities: [{id: CVE-3}]}
      - {vulnerability: {id: CVE-3, severity: High}}
      - {vulnerability: {id: CVE-4, severity: Critical}}
      - {vulnerability: {id: CVE-5, severity: High}}
      - {vulnerability: {id: CVE-6}}
  exit: 3
  says: "has 2 high where 1 may be: CVE-3, CVE-5\n"
- {name: a clean Trivy report has no Results, gates: *scan, replies: {/: {SchemaVersion: 2, ArtifactName: a}}, says: within}
- {name: a Grype report of a folder is for no image, gates: *scan, images: [a], replies: {/: {matches: [], source: {target: a}}}, exit: 4, says: no report is for a}
- {name: an empty report, gates: *scan, replies: {/: {}}, exit: 4, says: not a JSON report}
- {name: an old Trivy report, gates: *scan, replies: {/: [{Target: a}]}, exit: 4, says: schema version 2}
- {name: a report that is cut short, gates: *scan, replies: {/: '{"SchemaVersion": 2, "ArtifactName": "a"'}, exit: 4, says: not a JSON report}
- name: a report from a Secret is not quoted
  gates: "{name: a, security: {from: {kind: Secret, name: s, path: r}, cves: {high: 0}}}"
  support: |
    {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {r:
      '{"SchemaVersion": 2, "ArtifactName": "hunter2", "Results": [{"Vulnerabilities": [{"VulnerabilityID": "hunter2", "Severity": "HIGH"}]}]}'}}
  exit: 3
  says: 1 high where 0 may be

- name: a set that is required and extended counts once
  gates: "{extend: inner}, {name: own, age: 0s, since: 2020-01-01}"
  support: &sets |
    {apiVersion: release-fn.dev/v1alpha1, kind: GateSet, metadata: {name: outer, namespace: platform}, spec: {gates: [{extend: inner}]}}
    ---
    {apiVersion: release-fn.dev/v1alpha1, kind: GateSet, metadata: {name: inner}, spec: {gates: [{name: soak, age: 1h, since: 2028-01-01}]}}
    ---
    {apiVersion: release-fn.dev/v1alpha1, kind: GateSet, metadata: {name: loop}, spec: {gates: [{extend: loop}]}}
  args: [--require, outer]
  exit: 3
  says: 1 of 2 gates
- {name: a required gate cannot be replaced, gates: "{name: soak, age: 0s}", support: *sets, args: [--require, outer], exit: 1, says: has this name}
- name: nor can a set that it extends
  support: |
    {apiVersion: release-fn.dev/v1alpha1, kind: GateSet, metadata: {name: outer, namespace: platform}, spec: {gates: [{extend: inner}]}}
    ---
    {apiVersion: release-fn.dev/v1alpha1, kind: GateSet, metadata: {name: inner}, spec: {gates: [{name: soak, age: 1h}]}}
    ---
    {apiVersion: release-fn.dev/v1alpha1, kind: GateSet, metadata: {name: inner, namespace: platform}, spec: {gates: []}}
  args: [--require, outer]
  exit: 1
  says: more than one GateSet
- {name: a cycle, gates: "{extend: loop}", support: *sets, exit: 1, says: "cycle: loop -> loop"}
- {name: a missing set, gates: "{extend: iner}", support: *sets, exit: 1, says: did you mean "inner"}
- {name: an override, gates: "{extend: inner}", support: *sets, args: [--override, soak, --reason, a fix], says: "overridden: a fix"}
- {name: an override needs a reason, args: [--override, soak], exit: 2, says: needs a --reason}
- {name: and a gate, gates: "{name: soak, age: 1h}", args: [--override, saok, --reason, x], exit: 1, says: did you mean "soak"}

- {name: no type, gates: "{name: a}", exit: 1, says: exactly one of}
- {name: two types, gates: "{name: a, age: 1h, url: SERVER}", exit: 1, says: "this one has [age, url]"}
- {name: no name, gates: "{age: 1h}", exit: 1, says: needs a name}
- {name: another type's field, gates: "{name: a, age: 1h, heartbeat: x}", exit: 1, says: is for prometheus-alerts gates}
- {name: no alerts, gates: "{name: a, prometheus-alerts: []}", exit: 1, says: at least one name}
- {name: not a URL, gates: "{name: a, url: 'me:hunter2@example.com'}", exit: 1, says: is not a URL}
- {name: a severity, gates: "{name: a, security: {url: SERVER, cves: {hihg: 1}}}", exit: 1, says: did you mean "high"}
- {name: an image that is an option, gates: "{name: a, shell: {image: --privileged}}", exit: 1, says: not the name of an image}
- {name: a shell operator, gates: "{name: a, shell: {image: busybox, cmd: true && false}}", exit: 1, says: no shell runs this}
- name: a zone's abbreviation
  gates: "{name: a, scheduled-time: {start: 05:00EST, end: 21:00EST}}"
  exit: 1
  says: "scheduled-time.start (a): EST names no one zone, and does not follow daylight saving; write 05:00 and add a timeZone such as America/New_York"
- {name: two zones, gates: "{name: a, scheduled-time: {start: 05:00UTC, end: '09:00', timeZone: Asia/Tokyo}}", exit: 1, says: different zones}
- {name: an empty window, gates: "{name: a, scheduled-time: {start: '05:00', end: '05:00'}}", exit: 1, says: a whole day is}
- {name: no days, gates: "{name: a, scheduled-time: {start: '05:00', end: '06:00', days: []}}", exit: 1, says: is not a day}
- {name: a zone that keeps no daylight saving, gates: "{name: a, scheduled-time: {start: '05:00', end: '06:00', timeZone: EST}}", exit: 1, says: zone of a place}
- {name: an Alertmanager with no scheme, args: [--alertmanager, "me:hunter2@HOST"], exit: 2, says: "--alertmanager: this is not a URL"}
- name: a security Gate behind a blocklist sees the images
  gates: "{name: a, blocklist: [scans]}"
  support: "{apiVersion: release-fn.dev/v1alpha1, kind: Gate, metadata: {name: scans}, spec: {security: {url: SERVER, cves: {high: 1}}}}"
  images: [redis]
  replies: {/: *trivy}
  exit: 3
  says: no report is for redis
