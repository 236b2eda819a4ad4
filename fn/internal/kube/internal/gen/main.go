// Command gen writes the table of built-in kinds, in the working folder.
package main

import (
	"log"
	"os"
)

const fileName = "builtin_table.go"

func main() {
	data, err := generate()
	if err == nil {
		err = os.WriteFile(fileName, data, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
