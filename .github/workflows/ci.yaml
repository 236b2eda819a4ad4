name: CI

on:
  push:
    branches: [main]
    tags: ["v[0-9]*"]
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
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
    - run: make dist
      env:
        VERSION: ${{ github.ref_type == 'tag' && github.ref_name || github.sha }}
    - uses: actions/upload-artifact@v5
      with:
        name: dist
        path: dist

  # The two jobs below run only for a version tag, and each may write one thing.
  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, dist, image]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
    - uses: actions/download-artifact@v5
      with:
        name: dist
        path: dist
    - name: Publish the archives and their checksums
      env:
        GH_TOKEN: ${{ github.token }}
        GH_REPO: ${{ github.repository }}
      run: |
        (cd dist && sha256sum --check checksums.txt)
        gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --prerelease=${{ contains(github.ref_name, '-') }} \
          --notes "CHANGELOG.md, in each archive, lists the changes."

  image:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, dist]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false
    - uses: docker/setup-buildx-action@v3
    - uses: docker/login-action@v3
      with:
        registry: ghcr.io
        username: ${{ github.actor }}
        password: ${{ github.token }}
    # The Dockerfile cross-compiles, so no emulator is needed. An image's name must be in lower case.
    - name: Publish the image
      run: |
        docker buildx build --push --platform linux/amd64,linux/arm64 --build-arg "VERSION=$GITHUB_REF_NAME" \
          --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
          --tag "ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_REF_NAME" .
