package crd

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func parse(t *testing.T, text string) tree.Map {
	t.Helper()
	var m tree.Map
	require.NoError(t, utilyaml.Unmarshal([]byte(text), &m))
	return m
}

// withField returns a schema whose only field, x, has the node.
func withField(t *testing.T, node string) *Schema {
	t.Helper()
	return New(parse(t, "{type: object, properties: {x: {"+node+"}}}"))
}

func lines(found []Violation) string {
	var all []string
	for _, v := range found {
		all = append(all, v.Path.String()+" "+report.Faultf(v.Format, v.Args...).Error())
	}
	return strings.Join(all, "\n")
}

func TestCheck(t *testing.T) {
	const rules = "x-kubernetes-validations: "
	const pair = "type: object, properties: {a: {type: integer}, b: {type: integer, default: 2}}, "
	for _, c := range []struct{ node, good, bad, want string }{
		{"type: string", "'${A}'", "1", "/x must be a string, not 1; put it in quotes"},
		{"type: integer", "'${A}'", "1.5", "/x must be an integer, not 1.5"},
		{"type: integer, format: int32", "2.0", "3000000000", "/x must be a 32-bit integer, from -2147483648 to 2147483647, not 3000000000"},
		{intOrString + ": true, anyOf: [{type: integer}, {type: string}]", "a", "true", "/x must be an integer or a string, not true"},
		{"enum: [debug, info, warn]", "'a${B}'", "warning", `/x must be one of debug, info, warn, not "warning"; did you mean "warn"?`},
		{"pattern: '^a+$'", "null", "b", `/x must match ^a+$, not "b"`},
		{"maxLength: 1", "é", "ab", "/x must have at most 1 character, not 2"},
		{"format: duration", "2 days", "soon", `/x must be a duration such as 90s or 1h30m, not "soon"`},
		{"format: ipv4", "10.0.0.1", "'::1'", `/x must be an IPv4 address such as 192.0.2.1, not "::1"`},
		{"minimum: 0, exclusiveMinimum: true, maximum: 9", "9", "0", "/x must be more than 0 and at most 9, not 0"},
		{"multipleOf: 0.1", "0.3", "0.35", "/x must be a multiple of 0.1, not 0.35"},
		{"properties: {retention: {}}", "{retention: 1}", "{retension: 1}", `/x/retension the CRD has no such field; did you mean "retention"?`},
		{preserveUnknown + ": true, properties: {a: {type: object}}", "{b: {c: 1}}", "{a: {c: 1}}", "/x/a/c the CRD has no such field"},
		{"additionalProperties: {type: string}, minProperties: 1", "{a: b}", "{a: null}", "/x must have at least 1 field, not 0"},
		{"x-kubernetes-embedded-resource: true", "{apiVersion: v1, kind: A, metadata: {name: a}}", "{kind: A}", "/x/apiVersion the CRD requires this field"},
		{pair + "required: [a, b]", "{a: 1, b: null}", "{a: null}", "/x/a the CRD requires this field, an integer"},
		{"items: {type: string}", "[a]", "[a, null]", "/x/1 must be a string, not null"},
		{"x-kubernetes-list-type: set", "[a, b]", "[a, a]", `/x/1 "a" is in the list twice; the items must differ`},
		{"x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [b], items: {" + pair + "}", "[{}, {b: 1}]", "[{}, {b: 2}]",
			`/x/1 {"b":2} is in the list twice; the items must differ in b`},
		{pair + "oneOf: [{required: [a]}, {required: [b]}]", "{}", "{a: 1}", "/x must have exactly one of these forms, not 2: with a, with b"},
		{pair + "not: {required: [a]}", "{}", "{a: 1}", "/x must not have this form: with a"},
		{"allOf: [{minimum: 1}]", "1", "0", "/x must be at least 1, not 0"},
		{"anyOf: [{maximum: 1}, {minimum: 5}]", "5", "3", "/x has none of the forms that the CRD takes: must be at most 1, not 3; or must be at least 5, not 3"},
		{pair + rules + "[{rule: self.a < self.b, message: too big, fieldPath: .a}]", "{a: 1}", "{a: 2}", "/x/a too big"},
		{pair + rules + "[{rule: self.a < 2, message: too big}]", "{a: '${A}'}", "{}", "/x too big (the CRD's rule failed: no such key: a)"},
		{"type: array, x-kubernetes-list-type: set, " + rules + "[{rule: 'self == [1, 2]', message: other}]", "[2, 1]", "[1, 3]", "/x other"},
		{pair + rules + "[{rule: self.a < 2}]", "{a: 1}", "{a: b}", `/x/a must be an integer, not "b"`},
		{rules + `[{rule: self < 2, messageExpression: "'not %d'.format([self])"}]`, "1", "2", "/x not 2"},
		{rules + "[{rule: self == oldSelf}, {rule: nope(self)}, {rule: oldSelf.hasValue() || self, optionalOldSelf: true}]", "true", "false",
			"/x must satisfy the CRD's rule oldSelf.hasValue() || self"},
	} {
		t.Run(c.node, func(t *testing.T) {
			s := withField(t, c.node)
			assert.Empty(t, lines(s.Check(parse(t, "{kind: A, metadata: {name: a}, status: 1, x: "+c.good+"}"), nil)))
			assert.Equal(t, c.want, lines(s.Check(parse(t, "x: "+c.bad), nil)))
		})
	}
}

func TestWhatRulesSee(t *testing.T) {
	node := parse(t, `properties: {namespace: {}, a-b: {}, ratio: {type: number}, wait: {format: duration},
  at: {format: date-time}, data: {format: byte}, none: {nullable: true}, list: {}, labels: {additionalProperties: {}}}`)
	self := celValue(node, parse(t, `{namespace: a, a-b: 1, ratio: 1, wait: 1m, at: "2030-01-01T00:00:00Z", data: YQ==, none: null, list: [1, 2, 2], labels: {a-b: c}}`))
	for _, rule := range []string{
		"self.__namespace__ == self.namespace && self.a__dash__b == 1 && 'a-b' in self.labels && !has(self.none)",
		"self.ratio / 2.0 == 0.5 && self.wait == duration('60s') && self.at.getFullYear() == 2030 && self.data == b'a'",
		"self.list.isSorted() && self.list.sum() == 5 && self.list.min() == 1 && self.list.max() == 2",
		"self.list.indexOf(2) == 1 && self.list.lastIndexOf(2) == 2 && self.namespace.indexOf('a') == 0",
		"'a1b22'.find('[0-9]+') == '1' && 'a1b22'.findAll('[0-9]+') == ['1', '22'] && 'a'.find('b') == '' && 'aa'.findAll('a', 1) == ['a']",
		"!isURL('a') && url('https://a:1/b?c=d').getPort() == '1' && url('/b?c=d').getQuery()['c'] == ['d']",
		"isIP('::1') && cidr('10.0.0.0/8').containsIP(ip('10.1.1.1')) && quantity('1Ki').asInteger() == 1024",
		"format.dns1123Label().validate('A').hasValue() && !format.named('labelValue').value().validate('A').hasValue()",
		"self.list.all(i, v, v > 0) && sets.contains(self.list, [1]) && self.?missing.orValue(true)",
	} {
		require.NotNil(t, compile(rule).program, rule)
		assert.Nil(t, evaluate(tree.Map{"rule": rule}, tree.Map{"self": self}), rule)
	}
}

func TestKnownPartsAreNotEntered(t *testing.T) {
	s := withField(t, "items: {properties: {a: {type: string}}}")
	before := parse(t, "x: [{a: 1}]")
	after := tree.Map{"x": []any{tree.Map{"a": true}, tree.At[[]any](before, "x")[0]}}
	assert.Equal(t, "/x/0/a must be a string, not true; put it in quotes", lines(s.Check(after, before)))
}

func TestKnownFaultStopsRules(t *testing.T) {
	s := withField(t, "properties: {a: {required: [b]}, c: {}}, x-kubernetes-validations: [{rule: self.a.b}]")
	before := parse(t, "x: {a: {}}")
	assert.Empty(t, s.Check(tree.With(before, "new", "x", "c"), before))
}

func TestNameLimit(t *testing.T) {
	s := New(parse(t, "properties: {metadata: {type: object, properties: {name: {maxLength: 2}}}}"))
	assert.Equal(t, "/metadata/name must have at most 2 characters, not 3", lines(s.Check(parse(t, "metadata: {name: abc, namespace: a}"), nil)))
}

func TestValuesCanBeWithheld(t *testing.T) {
	s := withField(t, "enum: [a], pattern: ^a, format: date, anyOf: [{enum: [a]}], x-kubernetes-validations: [{rule: int(self) > 0, messageExpression: self}]")
	found := s.Check(tree.Map{"x": "hunter2"}, nil)
	require.Len(t, found, 5)
	for _, v := range found {
		assert.NotContains(t, v.Text(report.SecretObject)+v.Rule, "hunter2")
	}
}
