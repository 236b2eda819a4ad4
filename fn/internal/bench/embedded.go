//go:build unix

package main

import "strings"

// withFile returns a ConfigMap that holds one file.
func withFile(name, text string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\ndata:\n  " + name + ": |\n" + indent(indent(text))
}

// embeddedScaling shows what ten times the work costs inside one string.
func embeddedScaling() {
	grow("%d keys of one embedded document, patched", 20000, func(n int) side {
		patches := repeat(n, "  - {op: replace, path: /data/app.yaml/key-%d, value: new}\n", "")
		object := withFile("app.yaml", repeat(n, "key-%d: old\n", ""))
		return side{command: render(object, "- type: jsonPatch\n  patches:\n"+patches), verify: holds(": new", n)}
	})
	grow("%d lines of one embedded document, derive of one in 2000", 100000, func(n int) side {
		old := withFile("app.yaml", repeat(n, "k%d: a\n", ""))
		edited := strings.Replace(old, ": a\n", ": b\n", n/2000)
		return side{command: "release-fn derive " + write("old.yaml", old) + " " + write("new.yaml", edited), verify: holds("op: replace", n/2000)}
	})
}
