apiVersion: release-fn.dev/v1alpha1
kind: GateSet
metadata: {name: production}
spec:
  gates:
  - {name: soak, age: 30m}
  - name: error-rate
    # A recording rule: the share of staging's requests that failed in the last 30 minutes.
    url: https://prometheus.example.com/api/v1/query?query=staging:shop_errors:ratio_rate30m
    expect: size(body.data.result) > 0 && body.data.result.all(r, double(r.value[1]) < 0.01)
  - name: scan
    security:
      url: https://scans.example.com/{{ .image }}
      cves: {critical: 0, high: 0}
  - name: no-quarter-end
    scheduled-time:
      timeZone: Europe/Berlin
      except: {months: [Mar, Jun, Sep, Dec], daysOfMonth: [-3, -2, -1]}
