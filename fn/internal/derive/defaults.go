package derive

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/kube"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// isBookkeeping reports whether a key is an annotation or label that kubectl or the cluster keeps for itself.
func isBookkeeping(key string) bool {
	return slices.Contains([]string{
		"kubectl.kubernetes.io/last-applied-configuration", "kubectl.kubernetes.io/restartedAt",
		"deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation", "kubernetes.io/metadata.name",
	}, key)
}

// meantWhenEmpty are the built-in fields whose false, 0 or {} the server stores, and does not take for absence.
var meantWhenEmpty = []string{
	"allowPrivilegeEscalation", "automountServiceAccountToken", "enableServiceLinks", "hostUsers", "runAsNonRoot",
	"runAsUser", "runAsGroup", "fsGroup", "replicas", "minAvailable", "maxUnavailable", "maxSurge", "backoffLimit",
	"revisionHistoryLimit", "terminationGracePeriodSeconds", "ttlSecondsAfterFinished", "tolerationSeconds",
	"successfulJobsHistoryLimit", "failedJobsHistoryLimit", "allocateLoadBalancerNodePorts",
	"storageClassName", "emptyDir", "podSelector", "namespaceSelector",
}

// serverDrops reports whether the server leaves out a value under a key of a map of type t.
func serverDrops(t *kube.Type, key string, v any) bool {
	if v == nil {
		return true
	}
	if t.Is(kube.Map) || slices.Contains(meantWhenEmpty, key) {
		return false
	}
	switch v := v.(type) {
	case tree.Map:
		return !slices.ContainsFunc(tree.Keys(v), func(k string) bool { return !serverDrops(t.Field(key), k, v[k]) })
	case []any:
		return len(v) == 0
	}
	return t.IsKnown() && slices.Contains([]string{"false", "0", `""`}, tree.JSON(v))
}

// defaults are the values, as text, that the server gives to the fields of built-in
// structs. It records them as written by whoever added the struct.
var defaults = map[string]map[string]string{
	"Container":                 {"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"},
	"ContainerPort":             {"protocol": "TCP"},
	"ServicePort":               {"protocol": "TCP"},
	"NetworkPolicyPort":         {"protocol": "TCP"},
	"Probe":                     {"timeoutSeconds": "1", "periodSeconds": "10", "successThreshold": "1", "failureThreshold": "3"},
	"HTTPGetAction":             {"scheme": "HTTP"},
	"ObjectFieldSelector":       {"apiVersion": "v1"},
	"ResourceFieldSelector":     {"divisor": "0"},
	"ConfigMapVolumeSource":     {"defaultMode": "420"},
	"SecretVolumeSource":        {"defaultMode": "420"},
	"ProjectedVolumeSource":     {"defaultMode": "420"},
	"DownwardAPIVolumeSource":   {"defaultMode": "420"},
	"PersistentVolumeClaimSpec": {"volumeMode": "Filesystem"},
	"PodSpec":                   {"dnsPolicy": "ClusterFirst", "restartPolicy": "Always", "schedulerName": "default-scheduler", "terminationGracePeriodSeconds": "30"},
	"ServiceSpec":               {"type": "ClusterIP", "sessionAffinity": "None", "internalTrafficPolicy": "Cluster", "externalTrafficPolicy": "Cluster", "allocateLoadBalancerNodePorts": "true"},
	"DeploymentSpec":            {"progressDeadlineSeconds": "600", "revisionHistoryLimit": "10"},
	"DeploymentStrategy":        {"type": "RollingUpdate"},
	"RollingUpdateDeployment":   {"maxSurge": "25%", "maxUnavailable": "25%"},
	"StatefulSetSpec":           {"podManagementPolicy": "OrderedReady", "revisionHistoryLimit": "10"},
	"StatefulSetUpdateStrategy": {"type": "RollingUpdate"},
	"DaemonSetSpec":             {"revisionHistoryLimit": "10"},
	"CronJobSpec":               {"concurrencyPolicy": "Allow", "successfulJobsHistoryLimit": "3", "failedJobsHistoryLimit": "1"},
}

// isDefault reports whether the server would fill in a field of a struct by itself.
func isDefault(t *kube.Type, key string, m tree.Map) bool {
	if !t.Is(kube.Struct) {
		return false
	}
	switch t.Name + "." + key {
	case "PodSpec.serviceAccount", "PersistentVolumeClaim.status":
		return true
	case "ServicePort.targetPort":
		return tree.Equal(m[key], m["port"])
	}
	want, ok := defaults[t.Name][key]
	return ok && tree.Text(m[key]) == want
}

func defaultPullPolicy(image string) string {
	name := image[strings.LastIndex(image, "/")+1:]
	if strings.HasSuffix(name, ":latest") || !strings.Contains(name, ":") {
		return "Always"
	}
	return "IfNotPresent"
}
