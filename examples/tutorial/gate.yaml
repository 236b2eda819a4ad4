apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata: {name: shop}
spec:
  gates:
  - name: office-hours
    scheduled-time: {start: "09:00", end: "16:00", timeZone: UTC, days: [Mon-Thu]}
