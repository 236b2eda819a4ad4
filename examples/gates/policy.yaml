# What the platform team holds every Release to, with --require production.
apiVersion: release-fn.dev/v1alpha1
kind: GateSet
metadata: {name: production}
spec:
  gates:
  - name: office-hours
    scheduled-time: {start: "09:00", end: "16:00", timeZone: Europe/Berlin, days: [Mon-Thu]}
  - name: no-freeze
    blocklist: [everything]
---
apiVersion: release-fn.dev/v1alpha1
kind: Blocklist
metadata: {name: freezes}
spec:
  blocks:
  - {name: everything, reason: year's end, from: 2027-12-20, until: 2028-01-03}
