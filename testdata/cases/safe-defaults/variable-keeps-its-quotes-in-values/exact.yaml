apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: ledger}
spec:
  values:
    debug: false
    count: ${COUNT}
    room: "${ROOM}"
