//go:build unix

package main

import (
	"fmt"
	"strings"
)

const pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n  - name: app\n    image: web\n    env:\n"

func longList(n int) string { return pod + repeat(n, "    - name: VAR_%d\n      value: old\n", "") }

func largeMap(n int) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\ndata:\n" + repeat(n, "  key-%d: old\n", "")
}

func mergePatch(text string) string {
	return "- type: strategicMergePatch\n  inline:\n  - |\n" + indent(indent(text))
}

// scaling shows what ten times the work costs.
func scaling() {
	printHeader("Work", "A tenth", "All", "Times the time", "Times the memory")
	grow("%d objects, five mutations", 400000, func(n int) side {
		return side{command: "release-fn <" + write("list.yaml", resourceList(fleet(n), release(five))), verify: holds("--verbose\n", n/4)}
	})
	grow("%d named mutations, on as many services", 10000, func(n int) side {
		return side{command: render(fleet(4*n), namedPatches(n)), verify: holds("replicas: 3", n)}
	})
	grow("%d elements of one list, merged by key", 50000, func(n int) side {
		patch := "spec:\n  containers:\n  - name: app\n    env:\n" + repeat(n, "    - {name: VAR_%d, value: new}\n", "")
		return side{command: render(longList(n), mergePatch(patch)), verify: holds("value: new", n)}
	})
	grow("%d elements of one list, patched by selector", 50000, func(n int) side {
		patches := repeat(n, "  - {op: replace, path: '/spec/containers/0/env/[name=VAR_%d]/value', value: new}\n", "")
		return side{command: render(longList(n), "- type: jsonPatch\n  patches:\n"+patches), verify: holds("value: new", n)}
	})
	grow("%d elements of one list, a tenth removed by selector", 50000, func(n int) side {
		patches := repeat(n/10, "  - {op: remove, path: '/spec/containers/0/env/[name=VAR_%d1]'}\n", "")
		return side{command: render(longList(n), "- type: jsonPatch\n  patches:\n"+strings.Replace(patches, "_01", "_1", 1)), verify: holds("value: old", n-n/10)}
	})
	grow("%d keys of one map, merged", 50000, func(n int) side {
		return side{command: render(largeMap(n), mergePatch("data:\n"+repeat(n, "  key-%d: new\n", ""))), verify: holds(": new", n)}
	})
	grow("%d keys of one map, patched", 50000, func(n int) side {
		patches := repeat(n, "  - {op: replace, path: /data/key-%d, value: new}\n", "")
		return side{command: render(largeMap(n), "- type: jsonPatch\n  patches:\n"+patches), verify: holds(": new", n)}
	})
	grow("%d keys of one map, through CEL's transformMap", 20000, func(n int) side {
		const mutation = `- {type: celTransform, inline: ['{"data": object.data.transformMap(k, v, v + "er")}']}`
		return side{command: render(largeMap(n), mutation+"\n"), verify: holds(": older", n)}
	})
	grow("%d targets with a pattern, on as many services", 5000, func(n int) side {
		patches := strings.ReplaceAll(namedPatches(n), "name: svc-", "name: .*-")
		return side{command: render(fleet(4*n), patches), verify: holds("replicas: 3", n)}
	})
	grow("%d mutations of one map with as many keys, in a diff", 5000, func(n int) side {
		mutations := repeat(n, "- {type: jsonPatch, patches: [{op: replace, path: /data/key-%d, value: new}]}\n", "")
		return side{command: strings.Replace(render(largeMap(n), mutations), "render", "diff", 1), verify: holds("1 change in 1 object", n)}
	})
	grow("%d objects that fail", 100000, func(n int) side {
		return side{command: render(fleet(n), "- {type: jsonPatch, patches: [{op: replace, path: /spec/replica, value: 3}]}\n"), fails: true}
	})
	grow("%d targets that match nothing", 10000, func(n int) side {
		return side{command: render(fleet(n), repeat(n, "- {type: syncWave, target: {name: scv-%d}, waveStrategy: {wave: 1}}\n", "")), fails: true}
	})
	grow("%d faults in a Release", 10000, func(n int) side {
		return side{command: "release-fn validate " + write("release.yaml", release(repeat(n, "- {type: syncWave, wave: %d}\n", ""))), fails: true}
	})
	embeddedScaling()
}

func grow(format string, n int, work func(n int) side) {
	if name := fmt.Sprintf(format, n); wanted(name) {
		tenth := measure(work(n / 10))[0]
		all := measure(work(n))[0]
		wall, memory := all.over(tenth)
		printRow(name, tenth.String(), all.String(), wall, memory)
	}
}
