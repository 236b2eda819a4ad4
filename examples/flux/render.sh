#!/bin/sh
# Flux runs no functions, so CI renders each cluster into the folder that its Flux reads, OUT/CLUSTER.
# Commit OUT afterwards, or publish it with `flux push artifact`. After a failure, OUT is as it was.
# Usage: render.sh FLEET OUT, where FLEET is a folder such as examples/fleet.
set -eu
release-fn render --strict --enforce --all-clusters -r "$1/release.yaml" -r "$1/clusters" "$1/base" -o "$2"
