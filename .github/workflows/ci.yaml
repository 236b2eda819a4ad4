name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v5
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
    - uses: mamba-org/setup-micromamba@v2
    - name: Install the hosts and servers
      run: |
        .ci/install "$RUNNER_TEMP/tools"
        echo "$RUNNER_TEMP/tools/bin" >>"$GITHUB_PATH"
    - run: make test
    - run: make lint
    - run: make race
    - name: make e2e, as root for podman and sshd
      run: sudo env "PATH=$PATH" "GOMODCACHE=$(go env GOMODCACHE)" GOFLAGS=-buildvcs=false make e2e

  dist:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v5
      with:
        fetch-depth: 0 # the version comes from the tags
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
    - run: make dist
    - uses: actions/upload-artifact@v5
      with:
        name: dist
        path: dist
