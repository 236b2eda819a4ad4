package kube

import (
	"slices"
	"strings"
)

// updateRule lists the fields of a kind that an update may not change, and the
// exceptions below them. A * stands for any one key or element.
type updateRule struct{ fixed, except string }

func (r *updateRule) fixIf(condition bool, fields string) {
	if condition {
		r.fixed += " " + fields
	}
}

// updateRules is keyed by group/Kind.
var updateRules = map[string]updateRule{
	"apps/Deployment":  {fixed: "spec/selector"},
	"apps/ReplicaSet":  {fixed: "spec/selector"},
	"apps/DaemonSet":   {fixed: "spec/selector"},
	"apps/StatefulSet": {fixed: "spec/selector spec/serviceName spec/volumeClaimTemplates spec/podManagementPolicy"},
	"batch/Job":        {fixed: "spec/selector spec/template spec/completionMode spec/podFailurePolicy spec/backoffLimitPerIndex spec/managedBy spec/successPolicy"},

	"/Service":               {fixed: "spec/clusterIP spec/clusterIPs/0"},
	"/Secret":                {fixed: "type"},
	"/ResourceQuota":         {fixed: "spec/scopes"},
	"/PersistentVolume":      {fixed: "spec/volumeMode spec/csi spec/hostPath spec/local spec/nfs spec/iscsi spec/fc", except: "spec/csi/controllerExpandSecretRef"},
	"/PersistentVolumeClaim": {fixed: "spec", except: "spec/resources/requests spec/volumeAttributesClassName"},
	"/Pod": {fixed: "spec", except: "spec/containers/*/image spec/initContainers/*/image spec/activeDeadlineSeconds " +
		"spec/tolerations spec/terminationGracePeriodSeconds spec/schedulingGates"},

	"rbac.authorization.k8s.io/RoleBinding":         {fixed: "roleRef"},
	"rbac.authorization.k8s.io/ClusterRoleBinding":  {fixed: "roleRef"},
	"storage.k8s.io/StorageClass":                   {fixed: "parameters provisioner reclaimPolicy volumeBindingMode"},
	"storage.k8s.io/CSIDriver":                      {fixed: "spec/attachRequired spec/volumeLifecycleModes"},
	"scheduling.k8s.io/PriorityClass":               {fixed: "value preemptionPolicy"},
	"networking.k8s.io/IngressClass":                {fixed: "spec/controller"},
	"node.k8s.io/RuntimeClass":                      {fixed: "handler"},
	"discovery.k8s.io/EndpointSlice":                {fixed: "addressType"},
	"apiextensions.k8s.io/CustomResourceDefinition": {fixed: "spec/scope spec/names/kind"},
}

// IsImmutable reports whether the API server refuses an update of the object old
// that changes what is at a path.
func IsImmutable(group, kind string, old map[string]any, path []string) bool {
	rule := updateRules[group+"/"+kind]
	spec, _ := old["spec"].(map[string]any)
	switch group + "/" + kind {
	case "/ConfigMap", "/Secret":
		rule.fixIf(old["immutable"] == true, "data binaryData stringData immutable")
	case "/PersistentVolume":
		rule.fixIf(spec["nodeAffinity"] != nil, "spec/nodeAffinity")
	case "/Service":
		rule.fixIf(spec["type"] == "LoadBalancer", "spec/loadBalancerClass")
	case "batch/Job":
		rule.fixIf(spec["completionMode"] != "Indexed", "spec/completions")
	}
	return isUnder(path, rule.fixed) && !isUnder(path, rule.except)
}

func isUnder(path []string, fields string) bool {
	for field := range strings.FieldsSeq(fields) {
		tokens := strings.Split(field, "/")
		matches := func(want, got string) bool { return want == "*" || want == got }
		if len(path) >= len(tokens) && slices.EqualFunc(tokens, path[:len(tokens)], matches) {
			return true
		}
	}
	return false
}
