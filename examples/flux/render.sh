#!/bin/sh
# Flux runs no functions, so CI renders into the folder that Flux reads.
# Commit that folder afterwards, or publish it with `flux push artifact`.
# Usage: render.sh RELEASE MANIFESTS FOLDER
set -eu
rendered=$(mktemp)
trap 'rm -f "$rendered"' EXIT
# Not straight into the folder: after a failure, Flux would prune what an empty file lacks.
release-fn render --strict --enforce -r "$1" "$2" >"$rendered"
mkdir -p "$3"
cp "$rendered" "$3/manifests.yaml"
