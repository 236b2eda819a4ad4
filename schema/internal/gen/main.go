// Command gen writes the generated files of package schema, in the working folder.
package main

import (
	"log"
	"os"

	"github.com/release-fn/release-fn/schema"
)

var generators = map[string]func() ([]byte, error){
	"release.schema.json":      func() ([]byte, error) { return []byte(schema.JSONSchema()), nil },
	"function-definition.yaml": definition,
	"json_methods.go":          methods,
}

func main() {
	for name, generator := range generators {
		data, err := generator()
		if err == nil {
			err = os.WriteFile(name, data, 0o644)
		}
		if err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}
