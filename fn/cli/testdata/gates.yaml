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
- name: names and labels may be patterns, which leave out the heartbeat
  gates: "{name: a, prometheus-alerts: ['.*'], alertmanager: SERVER, heartbeat: Watchdog, matchLabels: {env: 'prod-.*'}}"
  replies: {/api/v2/alerts: [{labels: {alertname: Watchdog, env: prod-eu}}, {labels: {alertname: A, env: prod-eu}}, {labels: {alertname: B, env: test}}]}
  exit: 3
  says: "firing: A\n"
- name: a pattern for every alert sees one that fires
  gates: "{name: a, prometheus-alerts: ['.*'], alertmanager: SERVER}"
  replies: {/api/v2/alerts: [{labels: {alertname: A}}]}
  exit: 3
  says: "firing: A\n"
- {name: a glob is no pattern, gates: "{name: a, prometheus-alerts: ['High*']}", exit: 1, says: any text is .*}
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
- {name: a name that is nearly blocked, gates: "{name: a, blocklist: [al]}", support: *freezes, exit: 4, says: 'no block is named "al", but "all" is blocked'}
- {name: a name with another letter, gates: "{name: a, blocklist: [alb, shops]}", support: *freezes, says: not blocked}
- {name: a stored Blocklist, gates: "{name: a, blocklist: [all], store: SERVER}", replies: {/: *freezes}, exit: 3, says: (audit)}
- {name: a store that gives something else, gates: "{name: a, blocklist: [all], store: SERVER}", replies: {/: {}}, exit: 4, says: not a Blocklist}
- name: a Gate blocks its name
  gates: "{name: a, blocklist: [smoke]}"
  support: &smoke "{apiVersion: release-fn.dev/v1alpha1, kind: Gate, metadata: {name: smoke}, spec: {url: SERVER}}"
  exit: 3
  says: smoke is blocked by its Gate, which is closed
- name: an override does not reach the Gates of a blocklist
  gates: "{name: a, blocklist: [smoke]}, {name: smoke, age: 1h}"
  support: *smoke
  args: [--override, smoke, --reason, a fix]
  exit: 3
  says: smoke is blocked by its Gate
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
  gates: "{name: a, security: {url: SERVER, cves: {medium: 9}, images: ['nginx:1']}}"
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
- name: a misspelt entry beside a right one
  gates: "{name: a, security: {url: SERVER, cves: {high: 1}, images: [nginx, 'r.example.com/shpo/*']}}"
  images: [nginx:1, r.example.com/shop/web:1]
  replies: {/: *trivy}
  exit: 4
  says: nearly names r.example.com/shop/web:1
- name: entries for images that only other Releases have
  gates: "{name: a, security: {url: SERVER, cves: {high: 1}, images: [nginx, r.example.com/app, (r.example.com/apis)]}}"
  images: [nginx:1, r.example.com/api:1]
  replies: {/: *trivy}
  says: within the limits
- name: a stale report
  gates: "{name: a, security: {url: SERVER, cves: {high: 1}, maxAge: 24h}}"
  images: [nginx:1]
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
- {name: with no image a report is no evidence, gates: *scan, replies: {/: *trivy}, exit: 4, says: no object has an image}
- {name: nor with a pattern, gates: "{name: a, security: {url: SERVER, cves: {high: 1}, images: [nginx]}}", replies: {/: *trivy}, exit: 4, says: no object has an image}
- {name: a clean Trivy report, gates: *scan, images: [a], replies: {/: {SchemaVersion: 2, ArtifactName: a, Metadata: {OS: {Family: alpine}}}}, says: within}
- name: a Trivy report that examined nothing
  gates: *scan
  images: [a]
  replies: {/: &nothing {SchemaVersion: 2, ArtifactName: a, Metadata: {OS: {Family: none}}, Results: [{Class: secret}]}}
  exit: 4
  says: list it in noOS
- {name: unless it is in noOS, gates: "{name: a, security: {url: SERVER, cves: {high: 1}, noOS: [a]}}", images: [a], replies: {/: *nothing}, says: within}
- {name: a Grype report that examined nothing, gates: *scan, images: [a], replies: {/: {matches: [], distro: {name: ""}, source: {target: {userInput: a}}}}, exit: 4, says: noOS}
- name: every CVE of an advisory counts, at its worst
  gates: "{name: a, security: {url: SERVER, cves: {high: 0}, ignore: [{id: CVE-1}]}}"
  images: [a]
  replies:
    /: &advisory
      source: {target: {userInput: a, os: linux, architecture: amd64}}
      matches:
      - {vulnerability: {id: CVE-2, severity: Low, fix: {state: fixed}}}
      - {vulnerability: {id: GHSA-x, severity: High, fix: {state: not-fixed}}, relatedVulnerabilities: [{id: CVE-1}, {id: CVE-2}]}
  exit: 3
  says: "a on linux/amd64 has 1 high where 0 may be: CVE-2"
- {name: an advisory can be ignored whole, gates: "{name: a, security: {url: SERVER, cves: {high: 0}, ignore: [{id: GHSA-x}]}}", images: [a], replies: {/: *advisory}, says: within}
- {name: fixable counts only what has a fix, gates: "{name: a, security: {url: SERVER, cves: {low: 0}, fixable: true}}", images: [a], replies: {/: *advisory}, exit: 3, says: "has 1 low where"}
- name: each platform needs a report
  gates: "{name: a, security: {url: SERVER, cves: {high: 9}, platforms: [linux/amd64, linux/arm64]}}"
  images: [a]
  replies: {/: *advisory}
  exit: 4
  says: no report is for a on linux/arm64
- name: an empty id to ignore
  gates: "{name: a, security: {url: SERVER, cves: {high: 0}, ignore: [{id: ''}]}}"
  images: [nginx:1]
  replies: {/: *trivy}
  exit: 1
  says: name the CVE
- {name: a Grype report of a folder is for no image, gates: *scan, images: [a], replies: {/: {matches: [], source: {target: a}}}, exit: 4, says: no report is for a}
- {name: an empty report, gates: *scan, images: [a], replies: {/: {}}, exit: 4, says: not a JSON report}
- {name: an old Trivy report, gates: *scan, images: [a], replies: {/: [{Target: a}]}, exit: 4, says: schema version 2}
- {name: a report that is cut short, gates: *scan, images: [a], replies: {/: '{"SchemaVersion": 2, "ArtifactName": "a"'}, exit: 4, says: not a JSON report}
- name: a report from a Secret is not quoted
  gates: "{name: a, security: {from: {kind: Secret, name: s, path: r}, cves: {high: 0}}}"
  images: [a]
  support: |
    {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {r:
      '{"SchemaVersion": 2, "ArtifactName": "hunter2", "Metadata": {"RepoTags": ["a"]}, "Results": [{"Vulnerabilities": [{"VulnerabilityID": "hunter2", "Severity": "HIGH"}]}]}'}}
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

- name: a window leaves out a month's last days
  gates: "{name: a, scheduled-time: {timeZone: Europe/Berlin, except: {months: [Mar, 6], daysOfMonth: [-3, -2, -1]}}}"
  args: [--now, "2027-03-29T00:00:00Z"]
  exit: 3
  says: except (00:00-24:00 Europe/Berlin on day -3/-2/-1 in Mar/6); not before 2027-03-31T22:00:00Z
- {name: a window that never opens, gates: "{name: a, scheduled-time: {months: Feb, daysOfMonth: 30}}", exit: 3, says: "which never opens\n"}
- name: beside one that does
  gates: "{name: a, scheduled-time: [{days: Sat}, {months: Feb, daysOfMonth: 30}]}"
  exit: 3
  says: not before 2027-03-06T00:00:00Z
- {name: an exception that never holds, gates: "{name: a, scheduled-time: {except: [{months: Jun, daysOfMonth: 31}]}}", exit: 1, says: leaves nothing out}
- {name: a window with nothing, gates: "{name: a, scheduled-time: {timeZone: UTC}}", exit: 1, says: a window needs start and end}
- {name: a start alone, gates: "{name: a, scheduled-time: {start: '05:00'}}", exit: 1, says: give both start and end}
- {name: day zero, gates: "{name: a, scheduled-time: {except: {daysOfMonth: [0]}}}", exit: 1, says: 'scheduled-time.except.daysOfMonth (a): "0" is not a day'}
- {name: month thirteen, gates: "{name: a, scheduled-time: {months: [13]}}", exit: 1, says: '"13" is not a month'}
- name: a Blocklist's dates are in its zone
  gates: "{name: a, blocklist: [all]}"
  support: &zoned |
    apiVersion: release-fn.dev/v1alpha1
    kind: Blocklist
    metadata: {name: freezes}
    spec:
      timeZone: America/Santiago
      blocks: [{name: all, from: 2027-03-05, until: 2027-09-05}, {name: timed, until: "2027-03-06T00:00:00Z"}]
  exit: 3
  says: until 2027-09-05T04:00:00Z # the clocks skip that midnight
- {name: so is from, gates: "{name: a, blocklist: [all]}", support: *zoned, args: [--now, "2027-03-05T02:59:59Z"], says: not blocked}
- {name: its times keep their own, gates: "{name: a, blocklist: [timed]}", support: *zoned, exit: 3, says: until 2027-03-06T00:00:00Z}
- name: a Blocklist in no zone
  gates: "{name: a, blocklist: [all]}"
  support: "{apiVersion: release-fn.dev/v1alpha1, kind: Blocklist, metadata: {name: b}, spec: {timeZone: Berlin}}"
  exit: 1
  says: not the IANA zone

- name: a value below its threshold
  gates: &threshold "{name: a, url: 'SERVER/?token=hunter2', expect: 'double(body.result[0]) < 0.01'}"
  replies: {/: {result: ["0.002"]}}
  says: 200 OK, and expect is true
- {name: and above it, gates: *threshold, replies: {/: {result: ["0.2"]}}, exit: 3, says: "expect is false: double(body.result[0]) < 0.01"}
- {name: no value, gates: *threshold, replies: {/: {result: []}}, exit: 4, says: index out of bounds}
- {name: NaN, gates: *threshold, replies: {/: {result: [NaN]}}, exit: 3, says: expect is false}
- {name: a missing key, gates: *threshold, replies: {/: {results: []}}, exit: 4, says: "no such key: result"}
- {name: expect replaces 200, gates: "{name: a, url: SERVER, expect: status == 404}", says: "404 Not Found, and expect is true"}
- {name: a body of text, gates: "{name: a, url: SERVER, expect: body.trim() == 'go'}", replies: {/: "go\n"}, says: expect is true}
- {name: whole numbers are integers, gates: "{name: a, url: SERVER, expect: body.count + 1 == 3}", replies: {/: {count: 2}}, says: expect is true}
- {name: no boolean, gates: "{name: a, url: SERVER, expect: body}", replies: {/: hunter2}, exit: 4, says: "gave a string, not true or false"}
- {name: an error that quotes the body, gates: "{name: a, url: SERVER, expect: 'body[body.key]'}", replies: {/: {key: hunter2}}, exit: 4, says: (withheld)}
- {name: expect is compiled, gates: "{name: a, url: SERVER, expect: status != '500'}", exit: 1, says: does not compile}
- {name: an empty expect, gates: "{name: a, url: SERVER, expect: ''}", exit: 1, says: does not compile}
- {name: expect is a condition, gates: "{name: a, url: SERVER, expect: '200'}", exit: 1, says: must give true or false}
- {name: expect is for a url, gates: "{name: a, age: 1h, expect: 'true'}", exit: 1, says: is for url gates}

- {name: an error page lacks every field, gates: &absent "{name: a, url: SERVER, expect: '!has(body.freeze)'}", replies: {/: 502}, exit: 4, says: this status will do}
- {name: so does a login page, gates: *absent, replies: {/: <html>}, exit: 4, says: not JSON but HTML}
- {name: JSON after a byte-order mark, gates: *absent, replies: {/: "\ufeff{}"}, says: expect is true}
- {name: a status may decide alone, gates: "{name: a, url: SERVER, expect: 'status == 404 || !has(body.freeze)'}", says: expect is true}
- {name: an expect that is commented out, gates: "{name: a, url: SERVER, expect: }", replies: {/: "{}"}, exit: 1, says: expect}
- {name: a negation that YAML drops, gates: "{name: a, url: SERVER, expect: ! body.ok}", replies: {/: {ok: true}}, exit: 1, says: for a tag}
- {name: a template in a label, gates: "{name: a, prometheus-alerts: [A], matchLabels: {env: '{{ .cluster.name }}'}}", exit: 1, says: only URLs and sources}
- {name: a template in a blocked name, gates: "{name: a, blocklist: ['{{ .self.name }}']}", exit: 1, says: only URLs and sources}
- name: a pattern covers an image by its full name
  gates: "{name: a, security: {url: SERVER, cves: {high: 1}, images: ['docker.io/*']}}"
  images: [nginx:1, redis]
  replies: {/: *trivy}
  exit: 4
  says: no report is for redis
- name: an object that nearly is a Blocklist
  gates: "{name: a, blocklist: [shop]}"
  support: "{apiVersion: release-fn.dev/v1alpha1, kind: BlockList, metadata: {name: a}, spec: {blocks: [{name: shop}]}}"
  exit: 1
  says: needs the kind Blocklist
