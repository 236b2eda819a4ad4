package expr

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func evaluateAlone(t *testing.T, source string) (any, *report.Fault) {
	e, fault := CompileCEL(source, manifest.Position{}, nil)
	require.Nil(t, fault, source)
	return e.Evaluate(t.Context(), tree.Map{})
}

func TestLibrary(t *testing.T) {
	for source, want := range map[string]string{
		`regex.replace("a1 b2", "([a-z])(\\d)", "\\2\\1")`:                                       `"1a 2b"`,
		`regex.replace("aaa", "a", "b", 2)`:                                                      `"bba"`,
		`regex.extract("v1.2", "v(\\d+)").orValue("")`:                                           `"1"`,
		`{"memory": quantity("1Gi").add(quantity("512Mi"))}`:                                     `{"memory":"1536Mi"}`,
		`[quantity(0.5), quantity(2).sub(1), string(quantity("1000m"))]`:                         `["500m","1","1"]`,
		`cel.bind(q, quantity("1.5Gi"), [q.add(q), q, q.asInteger()])`:                           `["3Gi","1536Mi",1610612736]`,
		`[quantity("1") == quantity("1000m"), quantity("9") < quantity("10")]`:                   `[true,true]`,
		`[quantity("1G").isLessThan(quantity("1Gi")), quantity(1).isGreaterThan(quantity(2))]`:   `[true,false]`,
		`[quantity(1).compareTo(quantity(2)), quantity("-1m").sign()]`:                           `[-1,-1]`,
		`[quantity("1m").isInteger(), quantity("1e30").isInteger(), quantity("1k").isInteger()]`: `[false,false,true]`,
		`quantity("250m").asApproximateFloat()`:                                                  `0.25`,
		`[isQuantity("1Gi"), isQuantity(1), isQuantity("1GB"), isQuantity([])]`:                  `[true,true,false,false]`,
		`{"a": 1, "b": 2}.transformMap(k, v, v > 1, v + 1)`:                                      `{"b":3}`,
		`["a", "b"].transformMapEntry(i, v, {v: i, v + v: i})`:                                   `{"a":0,"aa":0,"b":1,"bb":1}`,
		`sha256("abc")`:                                               `"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"`,
		`sha256(b"abc") == sha256("abc")`:                             `true`,
		`fromYaml("on: [1, a]")`:                                      `{"on":[1,"a"]}`,
		`[fromYaml(""), has(fromYaml("a: null").a)]`:                  `[null,false]`,
		`toYaml({"b": "1.10", "a": [1]})`:                             `"a:\n- 1\nb: \"1.10\"\n"`,
		`["a", "", 1, null, [], {}].all(v, fromYaml(toYaml(v)) == v)`: `true`,
	} {
		got, fault := evaluateAlone(t, source)
		require.Nil(t, fault, source)
		assert.Equal(t, want, tree.JSON(got), source)
	}
}

func TestLibraryErrors(t *testing.T) {
	for source, want := range map[string]string{
		`quantity("1GB")`:                `"1GB" is no quantity`,
		`quantity("1e999999999").add(1)`: "no exponent beyond",
		`quantity("1m").asInteger()`:     "no 64-bit integer",
		`fromYaml("a: [")`:               "needs one YAML or JSON document",
		`fromYaml("a: 1\n---\nb: 2")`:    "needs one YAML or JSON document",
		`regex.replace("a", "(", "")`:    "missing closing )",
		`cel.bind(s, lists.range(5000).map(i, "a").join(), regex.replace(s, "a", s))`: "limit of 16 MiB",
	} {
		_, fault := evaluateAlone(t, source)
		require.NotNil(t, fault, source)
		assert.Contains(t, fault.Error(), want)
	}
}
