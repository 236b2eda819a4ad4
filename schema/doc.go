// Package schema holds the types of a Release and its supporting objects, with
// strict decoding and a JSON Schema made from the same types.
//
// It depends on no other package of this module.
package schema

//go:generate go run ./internal/gen
