// Package schema describes data: the Release and its supporting objects, with
// strict decoding and a JSON Schema made from the same types, and the built-in
// Kubernetes kinds, as a table generated from k8s.io/api.
//
// It depends on no other package of this module.
package schema

//go:generate go run ./internal/gen
