#!/bin/sh
# Promotes a commit from staging to production: promote.sh COMMIT STAGED_AT
# STAGED_AT is when staging got the commit, such as 2027-03-01T09:00:00Z.
# The job sets ARGOCD_SERVER and ARGOCD_AUTH_TOKEN.
set -eu
here=$(dirname "$0")
exec release-fn deploy -r "$here/release.yaml" -r "$here/policy.yaml" --require production \
  --ref "$1" --since "$2" --timeout 2h --rollout-timeout 15m --sync --prune --rollback </dev/null
