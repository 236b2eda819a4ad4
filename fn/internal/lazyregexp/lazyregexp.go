// Package lazyregexp compiles a regular expression when it is first used. Most
// runs need few of them, and compiling them all would slow every start.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New returns a function that gives the compiled expression, which must be valid.
func New(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
