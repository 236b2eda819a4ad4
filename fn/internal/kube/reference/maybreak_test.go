package reference

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

func TestOnlyChangesToLinksMayBreakThem(t *testing.T) {
	const pod = `{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: a}}, spec: {containers: [
		{name: a, image: a, ports: [{name: http}], env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]}]}}`
	parse := func(text string) (object tree.Map) {
		require.NoError(t, yaml.Unmarshal([]byte(text), &object))
		return object
	}
	for _, c := range []struct {
		old, now string
		want     bool
	}{
		{"app: a", "app: a, key: b", false},
		{"labels:", "annotations: {a: b}, labels:", false},
		{"image: a", "image: b, args: [a], resources: {limits: {cpu: a}}", false},
		{"env: [", "env: [{name: B, value: b}, ", false},
		{"app: a", "app: b", true},
		{"name: http", "name: web", true},
		{"name: s", "name: t", true},
		{"key: k", "key: l", true},
	} {
		require.Equal(t, c.want, MayBreak(parse(pod), parse(strings.Replace(pod, c.old, c.now, 1)), new(Exclusions)), c.now)
	}
}
