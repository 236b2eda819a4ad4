package kube

import "slices"

type groupKind struct{ group, kind string }

// otherClusterScopedKinds are not in k8s.io/api: other parts of the API server
// define the first two, and the last was removed in Kubernetes 1.25.
var otherClusterScopedKinds = []groupKind{
	{"apiextensions.k8s.io", "CustomResourceDefinition"},
	{"apiregistration.k8s.io", "APIService"},
	{"policy", "PodSecurityPolicy"},
}

// IsClusterScoped reports whether a kind is built in and has no namespace.
func IsClusterScoped(group, kind string) bool {
	k := groupKind{group, kind}
	return slices.Contains(clusterScopedKinds, k) || slices.Contains(otherClusterScopedKinds, k)
}
