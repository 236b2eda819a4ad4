package kube

import (
	"strings"
	"testing"
)

func TestIsImmutable(t *testing.T) {
	for _, c := range []struct {
		group, kind, path string
		locked, want      bool
	}{
		{"apps", "Deployment", "spec/selector/matchLabels/app", false, true},
		{"example.com", "Deployment", "spec/selector", false, false},
		{"", "Service", "spec/selector/app", false, false},
		{"", "Pod", "spec/containers/[name=a]/image", false, false},
		{"", "Pod", "spec/containers/[name=a]", false, true},
		{"", "PersistentVolumeClaim", "spec/resources/requests/storage", false, false},
		{"", "PersistentVolumeClaim", "spec/storageClassName", false, true},
		{"", "ConfigMap", "data/a", false, false},
		{"", "ConfigMap", "data/a", true, true},
		{"", "ConfigMap", "metadata/labels/a", true, false},
	} {
		got := IsImmutable(c.group, c.kind, map[string]any{"immutable": c.locked}, strings.Split(c.path, "/"))
		if got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
