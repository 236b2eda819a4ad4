// Command idle is a KRM function on kpt's SDK that does nothing. It is the peer
// that the benchmarks compare with.
package main

import (
	"os"

	"github.com/kptdev/krm-functions-sdk/go/fn"
)

func main() {
	nothing := func(*fn.ResourceList) (bool, error) { return true, nil }
	if fn.AsMain(fn.ResourceListProcessorFunc(nothing)) != nil {
		os.Exit(1)
	}
}
