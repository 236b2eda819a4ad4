// Package e2e tests the built binary and image with real programs: kustomize,
// kubectl, Helm, podman, Alertmanager, kube-apiserver, git and sshd.
// Its tests have the build
// tag e2e, and `make e2e` runs them. Every server listens on loopback.
package e2e
