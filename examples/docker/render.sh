#!/bin/sh
# Renders a folder of manifests where only a container engine is installed.
# Usage, from a folder that holds both: render.sh RELEASE MANIFESTS
set -eu
docker run --rm --network none --volume "$PWD:/work:ro" \
  "${IMAGE:-localhost/release-fn:dev}" render -r "$1" "$2"
