// Package schema holds the types of a Release and its supporting objects, with
// strict decoding and a JSON Schema made from the same types.
//
// The types go through encoding/json and sigs.k8s.io/yaml. Unmarshal is as strict
// as Decode, and Marshal writes what was given, in the form that a file has.
//
// It depends on no other package of this module.
package schema

//go:generate go run ./internal/gen
