// Command gen writes the table of built-in kinds from the source of the
// k8s.io/api in go.mod. It reads source rather than reflecting on types because
// a list's further keys are stated only in comments.
package main

import (
	"fmt"
	"os"
)

func main() {
	table, err := generate()
	if err == nil {
		err = os.WriteFile(os.Args[1], table, 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gen:", err)
		os.Exit(1)
	}
}
