package derive_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/derive"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
)

func widget(spec string) []manifest.File {
	return []manifest.File{{Text: "{apiVersion: a/v1, kind: Widget, metadata: {name: w}, spec: " + spec + "}\n"}}
}

func TestGuardsOnAVariant(t *testing.T) {
	const fails = ""
	for name, c := range map[string]struct{ old, now, variant, want string }{
		"a newer image":                  {"{image: a/x:1}", "{image: b/x:1}", "{image: a/x:2}", fails},
		"a newer image in a flag":        {"{args: [-v, --image=a/x:1]}", "{args: [-v, --image=b/x:1]}", "{args: [-v, --image=a/x:2]}", fails},
		"another flag":                   {"{args: [--a=1]}", "{args: [--b, --a=2]}", "{args: [--a=1, --own]}", "{args: [--b, --a=2, --own]}"},
		"a flag and its value go":        {"{args: [-v, --port, p80]}", "{args: [-v]}", "{args: [-v, --port, p90]}", fails},
		"a new command":                  {"{}", "{command: [sh, -c, new]}", "{command: [sh, -c, own]}", fails},
		"a removed command":              {"{command: [sh, -c, old]}", "{}", "{command: [sh, -c, own]}", fails},
		"a flag by itself":               {"{args: [-v]}", "{args: [-v, --a=1]}", "{args: [--own, x, -v]}", "{args: [--own, x, -v, --a=1]}"},
		"a new flag that is taken":       {"{args: [-v]}", "{args: [-v, --a=2]}", "{args: [--a=7, -v]}", fails},
		"a flag that repeats":            {"{args: [--a=1]}", "{args: [--a=1, --a=2]}", "{args: [--a=1, --a=7]}", "{args: [--a=1, --a=7, --a=2]}"},
		"an element's key":               {"{l: [{name: a, v: 1}]}", "{l: [{name: b, v: 1}]}", "{l: [{name: own, v: 1}]}", fails},
		"a flag's value":                 {"{args: [--a, info]}", "{args: [--a, debug]}", "{args: [--a, warn, --b, info]}", fails},
		"an element's key that is taken": {"{l: [{name: a, v: 1}]}", "{l: [{name: b, v: 1}]}", "{l: [{name: a, v: 1}, {name: b, v: 0}]}", fails},
		"a new key":                      {"{a: 1}", "{a: 1, b: 2}", "{a: 1, b: 3}", fails},
		"a removed key":                  {"{a: 1, b: 2}", "{a: 1}", "{a: 1, b: 3}", fails},
		"a new element":                  {"{l: []}", "{l: [{name: a, v: 1}]}", "{l: [{name: a, v: 2}]}", fails},
		"a new element that is there":    {"{l: [{name: a}]}", "{l: [{name: a}, {name: b}]}", "{l: [{name: b}, {name: own}]}", "{l: [{name: b}, {name: own}]}"},
		"a port of another protocol":     {"{l: [{port: 1}]}", "{l: [{port: 1}, {port: 53, protocol: TCP}]}", "{l: [{port: 53, protocol: UDP}]}", "{l: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]}"},
		"a list with no key":             {"{l: [a, a]}", "{l: [a, a, b]}", "{l: [a, a, a]}", fails},
		"a removed list":                 {"{l: [{name: a}]}", "{}", "{l: [{name: a}, {name: own}]}", "{l: [{name: own}]}"},
		"a removed map":                  {"{m: {a: {b: 1}}}", "{}", "{m: {a: {b: 1}, own: 2}}", "{m: {own: 2}}"},
		"a null in OLD":                  {"{m: null}", "{m: {a: 1}}", "{m: {own: 2}}", "{m: {a: 1, own: 2}}"},
		"a null in the variant":          {"{m: {}, l: [a]}", "{m: {a: 1}, l: [a, b]}", "{m: null, l: null}", "{m: {a: 1}, l: [b]}"},
	} {
		t.Run(name, func(t *testing.T) {
			release, err := derive.Release(t.Context(), derive.Options{Name: "r"}, widget(c.old), widget(c.now))
			require.NoError(t, err)
			run := pipeline.Mutate(t.Context(), pipeline.Job{Support: []manifest.File{{Text: release}}, Input: widget(c.variant)})
			require.Equal(t, c.want == fails, run.Results.Failed(), "%v\n%s", run.Results, release)
			if c.want != fails {
				require.Equal(t, treetest.Value(t, widget(c.want)[0].Text), treetest.Value(t, run.Input.Stream.Text(run.Edits)))
			}
		})
	}
}

func TestAnObjectThatLeavesItsNamesakesIsFoundOnASecondRun(t *testing.T) {
	in := func(namespace string) []manifest.File {
		const account = "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, namespace: %s}}\n"
		return []manifest.File{{Text: fmt.Sprintf(account+account, "stays", namespace)}}
	}
	release, err := derive.Release(t.Context(), derive.Options{Name: "r"}, in("old"), in("new"))
	require.NoError(t, err)
	run := pipeline.Mutate(t.Context(), pipeline.Job{Support: []manifest.File{{Text: release}}, Input: in("new")})
	require.False(t, run.Results.Failed(), run.Results)
}

func TestNoNestedSecretIsPrinted(t *testing.T) {
	const secret, changed = "{kind: Secret, metadata: {name: s}, stringData: {a: hunter2}}", "{kind: Secret, metadata: {name: s}, stringData: {a: hunter22}}"
	for name, c := range map[string]struct {
		old, now string
		refused  bool
	}{
		"changed":                   {"{m: " + secret + "}", "{m: " + changed + "}", true},
		"added":                     {"{}", "{m: " + secret + "}", true},
		"added to a list":           {"{l: []}", "{l: [" + secret + "]}", true},
		"loses a key":               {"{m: " + secret + "}", "{m: {kind: Secret, metadata: {name: s}, stringData: {}}}", true},
		"changed in a copy":         {"{copy: '" + secret + "'}", "{copy: '" + changed + "'}", true},
		"changed in a document":     {`{doc: "a: ` + secret + `\n"}`, `{doc: "a: ` + changed + `\n"}`, true},
		"in a list with no key":     {"{l: [1, " + secret + "]}", "{l: [2, " + secret + "]}", true},
		"text that leaves a list":   {"{l: ['" + secret + "']}", "{l: []}", true},
		"removed":                   {"{m: " + secret + "}", "{}", false},
		"removed with its list":     {"{l: [" + secret + "]}", "{}", false},
		"a copy is removed":         {"{copy: '" + secret + "'}", "{}", false},
		"a namesake changes":        {"{l: [" + secret + ", {kind: A, metadata: {name: s}, v: 1}]}", "{l: [" + secret + ", {kind: A, metadata: {name: s}, v: 2}]}", false},
		"a reference to it changes": {"{ref: {kind: Secret, name: a}}", "{ref: {kind: Secret, name: b}}", false},
	} {
		t.Run(name, func(t *testing.T) {
			release, err := derive.Release(t.Context(), derive.Options{Name: "r"}, widget(c.old), widget(c.now))
			require.NotContains(t, fmt.Sprint(release, err), "hunter")
			require.Equal(t, c.refused, err != nil, "%v\n%s", err, release)
		})
	}
}

func TestTheReleaseAllowsWhatItNeeds(t *testing.T) {
	release, err := derive.Release(t.Context(), derive.Options{Name: "r"}, widget("{a: 1, a: 2, b: 1}"), widget("{a: 2, b: 2}"))
	require.NoError(t, err)
	require.Contains(t, release, "allow:\n  - repeated-key")
}

func TestAFaultOfNewIsAllowedWithOneWarning(t *testing.T) {
	service := func(port string) []manifest.File {
		return []manifest.File{{Text: "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: " + port + "}]}}\n"}}
	}
	var warnings report.Results
	options := derive.Options{Name: "r", Warn: func(more report.Results) { warnings = append(warnings, more...) }}
	release, err := derive.Release(t.Context(), options, service("80"), service("80000"))
	require.NoError(t, err)
	require.Contains(t, release, "allow:\n  - invalid")
	require.Len(t, warnings, 1)
	require.Contains(t, warnings[0].Text(), "the Release allows this fault of NEW: Service/a: /spec/ports/[port=80000]/port: ")
}

func TestARenameDoesNotDropAVariantsValues(t *testing.T) {
	config := func(name, value string) []manifest.File {
		return []manifest.File{{Text: "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {a: " + value + "}}\n"}}
	}
	release, err := derive.Release(t.Context(), derive.Options{Name: "r"}, config("old", "base"), config("new", "base"))
	require.NoError(t, err)
	run := pipeline.Mutate(t.Context(), pipeline.Job{Support: []manifest.File{{Text: release}}, Input: config("old", "own")})
	require.ErrorContains(t, run.Results, "the test failed")
}
