// Package kube holds what Kubernetes knows of its objects.
//
// A Type describes a value: its fields, and how its lists merge. The types of the
// built-in kinds are a table that is generated from k8s.io/api, as static data
// that costs no time to load. Those of a custom resource are read from its
// Definition, which is one version of a CRD. A Shape is all the types that are
// known for one place in an object.
//
// Its subpackages know container images, and the references between objects.
package kube

//go:generate go run ./internal/gen
